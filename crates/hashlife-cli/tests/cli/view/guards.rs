use std::io::{Read, Write};

use super::*;
use crate::support::GLIDER;

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";

impl Server {
    fn status(&self, path: &str, headers: &str) -> u16 {
        let mut stream = self.connect();
        stream.write_all(format!("GET {path} HTTP/1.1\r\n{headers}\r\n").as_bytes()).unwrap();
        let mut line = [0; 12];
        stream.read_exact(&mut line).unwrap();
        str::from_utf8(&line[9..]).unwrap().parse().unwrap()
    }
}

#[test]
fn every_request_needs_the_token() {
    let shell = Shell::new();
    let (server, other) = (Server::start(&shell, "glider"), Server::start(&shell, "glider"));
    assert!(server.host.starts_with("127.0.0.1:") && server.token.len() == 32 && server.token != other.token);
    let (token, host) = (&server.token, format!("Host: {}\r\n", server.host));
    for (file, headers, admitted) in [("", "", 200), ("main.js", "", 200), ("socket", UPGRADE, 101)] {
        let headers = format!("{host}{headers}");
        assert_eq!(server.status(&format!("/{token}/{file}"), &headers), admitted);
        for wrong in ["".to_owned(), "/".into(), format!("/{}", other.token), format!("/{}", &token[..31])] {
            assert_eq!(server.status(&format!("{wrong}/{file}"), &headers), 403, "{wrong}/{file}");
        }
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused_and_a_tunnel_is_not() {
    let server = Server::start(&Shell::new(), "glider");
    let own = &server.host;
    let cases = [
        (format!("Host: {own}\r\nOrigin: http://{own}\r\n"), true),
        ("Host: localhost:9000\r\nOrigin: http://localhost:9000\r\n".into(), true),
        ("Host: example.org\r\n".into(), false),
        ("Host: localhost.example.org:80\r\nOrigin: http://localhost.example.org:80\r\n".into(), false),
        (format!("Host: {own}\r\nHost: example.org\r\n"), false),
        (format!("Host: {own}\r\nOrigin: http://example.org\r\n"), false),
        (format!("Host: {own}\r\nOrigin: http://127.0.0.1:1\r\n"), false),
        (format!("Host: {own}\r\nOrigin: null\r\n"), false),
        (String::new(), false),
    ];
    for (headers, is_admitted) in cases {
        let page = server.status(&format!("/{}/", server.token), &headers);
        let socket = server.status(&format!("/{}/socket", server.token), &format!("{headers}{UPGRADE}"));
        assert_eq!([page, socket], if is_admitted { [200, 101] } else { [403; 2] }, "{headers}");
    }
}

#[test]
fn a_proxy_is_admitted_by_its_name_and_still_needs_the_token() {
    let server = Server::start(&Shell::new(), "glider --allow-host lab.example");
    for (headers, status) in [
        ("Host: lab.example:8443\r\nOrigin: https://lab.example:8443\r\n".to_owned(), 101),
        (format!("Host: {}\r\nOrigin: https://lab.example\r\n", server.host), 101),
        ("Host: lab.example\r\nOrigin: https://other.example\r\n".to_owned(), 403),
        ("Host: a.lab.example\r\n".to_owned(), 403),
    ] {
        assert_eq!(
            server.status(&format!("/{}/socket", server.token), &format!("{headers}{UPGRADE}")),
            status,
            "{headers}"
        );
        assert_eq!(server.status("/wrong/socket", &format!("{headers}{UPGRADE}")), 403);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_started_with_a_private_file() {
    use std::os::unix::fs::PermissionsExt;

    let shell = Shell::new().with_file("opener", "#!/bin/sh\necho \"$1\" >opened\n");
    // A copy by another process, since a file that this one has written may still be open in a child of its own.
    shell.script("cp opener xdg-open").exits(0);
    std::fs::set_permissions(shell.path("xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = shell.command("view");
    let mut server = Server::of(command.env("PATH", shell.path("")).env_remove("SSH_CONNECTION").spawn().unwrap());
    let opened = || std::fs::read_to_string(shell.path("opened")).unwrap_or_default();
    crate::support::wait_until(server.child.as_mut().unwrap(), || opened().ends_with('\n'));
    let (argument, url) = (opened(), format!("http://{}/{}/", server.host, server.token));
    let door = std::path::Path::new(argument.trim());
    assert!(!argument.contains(&server.token) && std::fs::read_to_string(door).unwrap().contains(&url));
    assert_eq!(door.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    server.stop();
    assert!(!door.exists());
}

#[test]
fn the_page_cannot_name_a_path() {
    let table = "@RULE Private\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n";
    let shell = Shell::new().with_file("private.rle", GLIDER).with_file("Private.rule", table);
    std::fs::create_dir(shell.path("rules")).unwrap();
    let server = Server::start(&shell, "block --rule-dir rules");
    for file in ["private.rle", "../private.rle", "%2e%2e/private.rle"] {
        assert_eq!(server.status(&format!("/{}/{file}", server.token), &format!("Host: {}\r\n", server.host)), 404);
    }
    let mut page = server.page();
    let whole_path = shell.path("Private.rule").display().to_string();
    for rule in ["Private.rule", "../Private", &whole_path, whole_path.trim_end_matches(".rule")] {
        assert!(page.ask("task", "rule", rule.into(), &[]).is_err(), "{rule}");
        let file = format!("x = 1, y = 1, rule = {rule}\no!");
        assert!(page.ask("task", "open", "a.rle".into(), file.as_bytes()).is_err(), "{rule}");
    }
    assert!(page.ask("task", "builtin", "private.rle".into(), &[]).is_err());
    assert!(page.ask("task", "open", "private.rle".into(), b"private.rle").is_err());
    let _ = page.ask("task", "save", "/../written.rle".into(), &[]);
    assert_eq!(shell.files(), ["Private.rule", "private.rle", "rules"]);
    assert_eq!((page.status("population"), &page.parts["about"]["rule"]), (&json!("4"), &json!("B3/S23")));
}

#[test]
fn an_upload_that_is_too_large_is_refused_before_it_is_read() {
    let server = Server::start(&Shell::new(), "glider --memory 64M");
    let mut page = server.page();
    let most = page.parts["hello"]["upload"].as_u64().unwrap() as usize;
    assert!(most <= 2 << 20);
    let cause = page.ask("task", "open", "large.rle".into(), &vec![b'o'; most + 1]).unwrap_err();
    assert!(cause.contains("takes files of up to"), "{cause}");

    // The head of a frame of a gigabyte, and none of the rest.
    let head = [&[0x82, 0xff][..], &(1u64 << 30).to_be_bytes(), &[0; 4]].concat();
    page.socket.get_mut().write_all(&head).unwrap();
    assert!(std::iter::repeat_with(|| page.socket.read()).any(|message| message.map_or(true, |m| m.is_close())));
    assert_eq!(server.page().status("population"), "5");
}

#[test]
fn nonsense_is_refused_and_the_session_goes_on() {
    let server = Server::start(&Shell::new(), "glider");
    let mut page = server.page();
    for message in [&b""[..], b"\xff\xff\xff\xff{}", b"\x02\0\0\0{}"] {
        page.socket.send(message.into()).unwrap();
        while page.receive().0["reply"]["error"].is_null() {}
    }
    let stroke = json!({ "x": "0", "y": "0", "cells": [[9, 9]], "state": 2, "gesture": 1 });
    assert!(page.ask("task", "draw", stroke, &[]).unwrap_err().contains("no state 2"));
    page.must("view", "resize", json!({ "width": 0, "height": 65_535, "density": 1 }));
    page.must("view", "look", json!({ "x": "0", "y": "0", "zoom": i32::MAX, "turn": 1 }));
    assert_eq!(page.status("population"), "5");
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let shell = Shell::new();
    let server = Server::start(&shell, "");
    let port = server.host.rsplit(':').next().unwrap();
    let output = crate::support::finish(shell.spawn(&format!("view --no-open --port {port}")));
    assert!(output.status == Some(1) && output.stderr.contains(&format!("port {port}")), "{output:?}");
}
