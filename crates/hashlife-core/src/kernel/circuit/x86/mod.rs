//! Writes a network as a loop of AVX2 or AVX-512 instructions, and runs it.
//!
//! The code generators that Rust has stop at vectors of 128 bits. The nine vector instructions used here share one
//! encoding, which is written out below.
#![allow(unsafe_code)]

mod slots;

use std::mem::MaybeUninit;
use std::ops::Range;

use memmap2::{Mmap, MmapMut};

use super::network::{AND, AND_NOT, Arity, CELL, FORMS, Gate, INPUTS, Network, OR, WEST, XOR};
use super::portable::smallest;
use super::rewire::shrunk;
use crate::kernel::sliced::Plane;
use crate::kernel::vector::Vector;
use crate::rule::Transitions;
use slots::{Slots, instructions};

/// The vectors on the stack for slots that do not fit in registers.
const MOST_SPILLED: usize = 128;
/// About the instructions for a row in an isotropic rule.
const USUAL_COST: usize = 50;
/// The code starts with its `ret`, so that every jump goes back.
const ENTRY: usize = 1;

/// The System V registers of the first and the third argument.
const ROWS: u8 = 7;
const SPILLED: u8 = 2;

/// Machine code for one rule and one width of vector.
#[derive(Debug)]
pub(in crate::kernel) struct Code {
    pages: Mmap,
    vector_bytes: usize,
    network: Network,
}

impl Code {
    /// The code for AVX2 or AVX-512, by `vector_bytes`, after `moves` of the search for a small network. `None` for other
    /// vectors, or if the system runs no new code.
    pub fn new(transitions: &Transitions, vector_bytes: usize, moves: usize) -> Option<Self> {
        let arity = match vector_bytes {
            32 => Arity::Two,
            64 => Arity::Three,
            _ => return None,
        };
        Self::of(smallest(transitions, arity, moves))
    }

    /// Shorter code, if more of the search finds any. A network of [`USUAL_COST`] gets `moves`. A smaller one has less
    /// to gain, and gets fewer.
    pub fn shortened(&self, moves: usize) -> Option<Self> {
        let cost = self.network.cost();
        let network = shrunk(self.network.clone(), moves * cost.min(USUAL_COST).pow(2) / USUAL_COST.pow(2));
        Self::of(Some(network).filter(|network| network.cost() < cost)?)
    }

    fn of(network: Network) -> Option<Self> {
        let mut writer = Writer { bytes: vec![0xC3], is_wide: network.arity == Arity::Three, spare_holds: None };
        let slots = Slots::new(&network, writer.registers());
        if slots.count > writer.registers() + MOST_SPILLED {
            return None;
        }
        writer.program(&network, &slots);
        let mut pages = MmapMut::map_anon(writer.bytes.len()).ok()?;
        pages.copy_from_slice(&writer.bytes);
        Some(Self { pages: pages.make_exec().ok()?, vector_bytes: writer.vector_bytes(), network })
    }

    /// Replaces `rows` by their next generation.
    #[inline(always)]
    pub fn step<V: Vector>(&self, plane: &mut Plane<V>, rows: Range<usize>) {
        let (window, mut spilled) = (&mut plane[rows.start - 1..=rows.end], MaybeUninit::<[V; MOST_SPILLED]>::uninit());
        assert!(size_of::<V>() == self.vector_bytes && !rows.is_empty());
        // SAFETY: the pages hold a function of this type. It touches only the window and the spilled slots, each of those
        // after writing it. A vector of this size exists only where the processor has the instructions.
        unsafe {
            let run: unsafe extern "sysv64" fn(*mut V, usize, *mut V) =
                std::mem::transmute(self.pages[ENTRY..].as_ptr());
            run(window.as_mut_ptr(), rows.len(), spilled.as_mut_ptr().cast());
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Operand {
    Register(u8),
    /// `(register, n)`: n vectors after the address in a general register.
    Memory(u8, i32),
}

use Operand::{Memory, Register};

/// An instruction's map of opcodes, and its place in that.
type Opcode = (u8, u8);

const LOAD: Opcode = (1, 0x6F);
const STORE: Opcode = (1, 0x7F);
const ADD: Opcode = (1, 0xD4);
const SHIFT: Opcode = (1, 0x73);
const TERNARY: Opcode = (3, 0x25);
/// The instructions with two inputs, each with its table.
const BINARY: [(u8, Opcode); 4] = [(AND, (1, 0xDB)), (OR, (1, 0xEB)), (XOR, (1, 0xEF)), (AND_NOT, (1, 0xDF))];

struct Writer {
    bytes: Vec<u8>,
    is_wide: bool,
    /// The spilled slot that the first spare register has a copy of.
    spare_holds: Option<Operand>,
}

impl Writer {
    fn vector_bytes(&self) -> usize {
        if self.is_wide { 64 } else { 32 }
    }

    /// Those for slots. The rest are spare.
    fn registers(&self) -> usize {
        if self.is_wide { 30 } else { 15 }
    }

    fn program(&mut self, network: &Network, slots: &Slots) {
        let (registers, spare, mut start) = (self.registers(), self.registers() as u8, 0);
        // The first two turns only make the forms of the first two rows.
        for (count, turn) in [1, 2, 0, 1, 2].into_iter().enumerate() {
            let place = |signal| match slots.of(signal, turn) {
                slot if slot < registers => Register(slot as u8),
                slot => Memory(SPILLED, (slot - registers) as i32),
            };
            if count == 2 {
                (start, self.spare_holds) = (self.bytes.len(), None);
            }
            for (signal, gate) in
                instructions(network).filter(|&(signal, _)| count >= 2 || usize::from(signal) < INPUTS)
            {
                let target = if let Register(register) = place(signal) { register } else { spare };
                match (gate, usize::from(signal) % FORMS) {
                    (Some(gate), _) => self.gate(gate, target, &place),
                    (None, CELL) => self.encode(LOAD, target, 0, Memory(ROWS, 0)),
                    (None, form) => {
                        let cells = self.in_register(place((2 * FORMS + CELL) as u16), spare);
                        if form == WEST {
                            self.encode(ADD, target, cells, Register(cells));
                        } else {
                            self.encode(SHIFT, 2, target, Register(cells));
                            self.bytes.push(1);
                        }
                    }
                }
                if target == spare {
                    self.encode(STORE, spare, 0, place(signal));
                    self.spare_holds = Some(place(signal));
                }
            }
            if count >= 2 && network.result == 0 {
                self.clear(spare);
                self.encode(STORE, spare, 0, Memory(ROWS, -1));
                self.spare_holds = None;
            } else if count >= 2 {
                let result = self.in_register(place(network.result), spare);
                self.encode(STORE, result, 0, Memory(ROWS, -1));
            }
            // add rdi, one vector
            self.bytes.extend([0x48, 0x83, 0xC7, self.vector_bytes() as u8]);
            if count >= 2 {
                // dec rsi, and jz
                self.jump(&[0x48, 0xFF, 0xCE, 0x0F, 0x84], 0);
            }
        }
        self.jump(&[0xE9], start);
    }

    fn jump(&mut self, opcode: &[u8], to: usize) {
        self.bytes.extend(opcode);
        self.bytes.extend((to as i32 - self.bytes.len() as i32 - 4).to_le_bytes());
    }

    fn gate(&mut self, gate: Gate, target: u8, place: &impl Fn(u16) -> Operand) {
        let spare = self.registers() as u8;
        let mut inputs: Vec<u16> = gate.inputs.into_iter().filter(|&input| input != 0).collect();
        // Only the last operand can be in memory, and the first of three is overwritten.
        inputs.sort_by_key(|&input| match place(input) {
            Register(register) => (u8::from(register != target), input),
            memory => (if self.spare_holds == Some(memory) { 2 } else { 3 }, input),
        });
        inputs.dedup();
        if let [first, second, third] = inputs[..] {
            let table = gate.table_for([third, second, first]);
            self.load(target, place(first));
            let second = self.in_register(place(second), spare + 1);
            self.encode(TERNARY, target, second, place(third));
            return self.bytes.push(table);
        }
        let (Some(&first), Some(&last)) = (inputs.first(), inputs.last()) else { return self.clear(target) };
        // What depends on one input is that and itself, and what is empty is their difference.
        let orders = [[first, last], [last, first], [first, first], [last, last]];
        let fits = |[a, b]: [u16; 2], table: u8| match a == b {
            true => {
                gate.table_for([a, if a == first { last } else { first }, 0])
                    == if table >> 3 & 1 == 1 { 0xAA } else { 0 }
            }
            false => gate.table_for([a, b, 0]) == table,
        };
        let mut choices = orders.into_iter().flat_map(|order| BINARY.map(|(table, opcode)| (order, table, opcode)));
        let ([a, b], _, opcode) = choices.find(|&(order, table, _)| fits(order, table)).expect("the gate is 0 on 0");
        let a = self.in_register(place(a), spare);
        self.encode(opcode, target, a, place(b));
    }

    fn clear(&mut self, register: u8) {
        self.encode(BINARY[2].1, register, register, Register(register));
    }

    fn in_register(&mut self, operand: Operand, spare: u8) -> u8 {
        let register = if let Register(register) = operand { register } else { spare };
        self.load(register, operand);
        register
    }

    fn load(&mut self, register: u8, from: Operand) {
        let is_spare = usize::from(register) == self.registers();
        if from != Register(register) && !(is_spare && self.spare_holds == Some(from)) {
            self.encode(LOAD, register, 0, from);
        }
        if is_spare {
            self.spare_holds = Some(from);
        }
    }

    /// An instruction on whole vectors of 64-bit lanes, with a VEX or an EVEX prefix.
    fn encode(&mut self, (map, opcode): Opcode, first: u8, second: u8, third: Operand) {
        let (mode, last) = match third {
            Register(register) => (0xC0, register),
            Memory(base, _) => (0x80, base),
        };
        let not = |register: u8, bit: u8| !register >> bit & 1;
        let (high, middle) =
            (not(first, 3) << 7 | not(last, 4) << 6 | not(last, 3) << 5 | map, (!second & 15) << 3 | 5);
        match self.is_wide {
            true => self.bytes.extend([0x62, high | not(first, 4) << 4, 0x80 | middle, 0x40 | not(second, 4) << 3]),
            false => self.bytes.extend([0xC4, high, middle]),
        }
        self.bytes.extend([opcode, mode | (first & 7) << 3 | last & 7]);
        if let Memory(_, vectors) = third {
            self.bytes.extend((vectors * self.vector_bytes() as i32).to_le_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use iced_x86::{Decoder, DecoderOptions, Mnemonic::*, OpKind, Register};

    use super::*;

    /// iced-x86 is an independent decoder. The memory operands are what the `unsafe` call relies on.
    #[test]
    fn the_code_decodes_to_known_instructions_that_stay_in_their_memory() {
        let mut random = fastrand::Rng::with_seed(3);
        for (vector_bytes, odds) in [32, 64].into_iter().flat_map(|bytes| [0, 2, 20, 128].map(|odds| (bytes, odds))) {
            let table: Vec<_> = (0..512).map(|block| block > 0 && random.u8(..) < odds).collect();
            let code = Code::new(&Transitions::from_fn(|block| table[usize::from(block)]), vector_bytes, 20).unwrap();
            for instruction in Decoder::new(64, &code.pages, DecoderOptions::NONE) {
                let narrow = [Vmovdqa, Vpand, Vpor, Vpxor, Vpandn];
                let wide = [Vmovdqa64, Vpandq, Vporq, Vpxorq, Vpandnq, Vpternlogq];
                let own = if vector_bytes == 32 { &narrow[..] } else { &wide };
                let (name, offset) = (instruction.mnemonic(), instruction.memory_displacement64() as i64);
                assert!(own.contains(&name) || [Vpaddq, Vpsrlq, Add, Dec, Je, Jmp, Ret].contains(&name), "{name:?}");
                if instruction.op_kinds().any(|kind| kind == OpKind::Memory) {
                    let vectors =
                        if instruction.memory_base() == Register::RDI { -1..1 } else { 0..MOST_SPILLED as i64 };
                    assert!([Register::RDI, Register::RDX].contains(&instruction.memory_base()));
                    assert!(vectors.contains(&offset.div_euclid(vector_bytes as i64)), "{name:?} at {offset}");
                }
            }
        }
    }
}
