//! The page's files, as they are written. Nothing builds or bundles them.

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../web/", $name)))),*]
    };
}

/// The name and text of the page, which is `index.html`, and of all that it loads. `widget.js` puts it in a notebook.
pub const ASSETS: &[(&str, &str)] = embed![
    "index.html",
    "icon.svg",
    "style.css",
    "stage.css",
    "panel.css",
    "dialogs.css",
    "commands.js",
    "dialogs.js",
    "dom.js",
    "eye.js",
    "files.js",
    "findings.js",
    "frame.js",
    "icons.js",
    "keys.js",
    "link.js",
    "main.js",
    "numbers.js",
    "panel.js",
    "pointer.js",
    "polygons.js",
    "rescue.js",
    "stage.js",
    "state.js",
    "tools.js",
    "widget.js",
];
