//! A compact map from code offsets to source spans.
//!
//! Entries are differences in a variable-length encoding. Every few entries a checkpoint holds one in full, so a
//! lookup is a binary search and a short scan.

use tackjs_syntax::Span;

use crate::operand::Pc;

const ENTRIES_PER_CHECKPOINT: usize = 32;

#[derive(Clone, Copy)]
struct Checkpoint {
    pc: Pc,
    span: Span,
    /// Where the entries after this one start.
    offset: u32,
}

pub(crate) struct SpanTable {
    checkpoints: Box<[Checkpoint]>,
    bytes: Box<[u8]>,
}

impl SpanTable {
    /// `entries` must be in ascending order of their offsets.
    pub(crate) fn new(entries: &[(Pc, Span)]) -> SpanTable {
        let mut bytes = Vec::with_capacity(entries.len() * 3);
        let checkpoints = entries.chunks(ENTRIES_PER_CHECKPOINT).map(|run| {
            let checkpoint = Checkpoint { pc: run[0].0, span: run[0].1, offset: bytes.len() as u32 };
            for (&(last_pc, last_span), &(pc, span)) in run.iter().zip(&run[1..]) {
                let step = span.start.wrapping_sub(last_span.start) as i32;
                write_number(&mut bytes, pc.0 - last_pc.0);
                write_number(&mut bytes, ((step << 1) ^ (step >> 31)) as u32);
                write_number(&mut bytes, span.end - span.start);
            }
            checkpoint
        });
        SpanTable { checkpoints: checkpoints.collect(), bytes: bytes.into() }
    }

    /// The last entry that does not lie after `pc`.
    pub(crate) fn at_or_before(&self, pc: Pc) -> Option<(Pc, Span)> {
        let next = self.checkpoints.partition_point(|checkpoint| checkpoint.pc <= pc);
        let checkpoint = self.checkpoints[next.checked_sub(1)?];
        let end = self.checkpoints.get(next).map_or(self.bytes.len(), |next| next.offset as usize);
        let mut bytes = self.bytes[checkpoint.offset as usize..end].iter().copied();
        let mut found = (checkpoint.pc, checkpoint.span);
        while let Some(distance) = read_number(&mut bytes).filter(|distance| found.0.0 + distance <= pc.0) {
            let step = read_number(&mut bytes)?;
            let start = found.1.start.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg());
            found = (Pc(found.0.0 + distance), Span { start, end: start + read_number(&mut bytes)? });
        }
        Some(found)
    }
}

fn write_number(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_number(bytes: &mut impl Iterator<Item = u8>) -> Option<u32> {
    let mut number = 0;
    for (index, byte) in bytes.enumerate() {
        number |= u32::from(byte & 0x7F) << (7 * index);
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_entry_across_checkpoints() {
        let span = |index: u32| Span { start: index * 7919 % 1000, end: 1000 + index };
        let entries: Vec<_> = (1..200).map(|index| (Pc(index * 150), span(index))).collect();
        let table = SpanTable::new(&entries);
        assert_eq!(table.at_or_before(Pc(149)), None);
        for &(pc, span) in &entries {
            assert_eq!(table.at_or_before(pc), Some((pc, span)));
            assert_eq!(table.at_or_before(Pc(pc.0 + 149)), Some((pc, span)));
        }
    }
}
