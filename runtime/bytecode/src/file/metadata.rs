//! What follows the code: the signature, and in version 2 the sections.

use super::LoadError;
use super::words::{Reader, put, put_code, put_padded, put_parameters, text};
use crate::interface::Extension;
use crate::{Interface, Leaf, MAX_REGISTERS, Program, Setup, Signature, Slot, Word};

type Tag = [u8; 4];

const UNIFORMS: Tag = *b"UNIF";

/// A section that says one thing about some of the leaves.
struct Notes {
    tag: Tag,
    write: fn(&Leaf, is_result: bool) -> Option<Vec<u8>>,
    read: fn(&mut Leaf, is_result: bool, &[u8]) -> Option<()>,
}

const NOTES: [Notes; 4] = [
    Notes {
        tag: *b"DFLT",
        write: |leaf, _| {
            let values = leaf.default.as_ref()?.iter();
            Some(values.flat_map(|value| value.to_le_bytes()).collect())
        },
        read: |leaf, _, bytes| {
            let (words, rest) = bytes.as_chunks();
            leaf.default = Some(words.iter().copied().map(f32::from_le_bytes).collect());
            rest.is_empty().then_some(())
        },
    },
    Notes {
        tag: *b"NAME",
        write: |leaf, is_result| {
            (is_result && !leaf.name.is_empty()).then(|| leaf.name.clone().into())
        },
        read: |leaf, is_result, bytes| {
            leaf.name = text(bytes).ok()?;
            is_result.then_some(())
        },
    },
    Notes {
        tag: *b"BOOL",
        write: |leaf, _| leaf.is_bool.then(Vec::new),
        read: |leaf, _, bytes| {
            leaf.is_bool = true;
            bytes.is_empty().then_some(())
        },
    },
    Notes {
        tag: *b"DOCS",
        write: |leaf, _| (!leaf.doc.is_empty()).then(|| leaf.doc.clone().into()),
        read: |leaf, _, bytes| text(bytes).ok().map(|doc| leaf.doc = doc),
    },
];

pub(crate) fn write(program: &Program) -> Vec<u8> {
    let (signature, mut bytes) = (program.signature(), Vec::new());
    if program.extension.is_none()
        && signature.name.is_empty()
        && *signature == Signature::scalars("", signature.inputs(), signature.outputs())
    {
        return bytes;
    }
    put_padded(&mut bytes, signature.name.as_bytes());
    put_parameters(&mut bytes, &signature.parameters);
    put(&mut bytes, [signature.results.len() as u32]);
    put(&mut bytes, signature.results.iter().copied());
    if let Some(Extension { interface, setup }) = program.extension.as_deref() {
        let uniforms = setup
            .iter()
            .map(|it| (UNIFORMS, write_uniforms(interface, it)));
        let notes = NOTES.iter().map(|it| (it.tag, write_notes(interface, it)));
        for (tag, section) in uniforms.chain(notes).filter(|it| !it.1.is_empty()) {
            bytes.extend(tag);
            put_padded(&mut bytes, &section);
        }
    }
    bytes
}

fn write_uniforms(interface: &Interface, setup: &Setup) -> Vec<u8> {
    let (program, mut bytes) = (setup.program(), Vec::new());
    let uniforms: Vec<_> = interface.uniforms.iter().map(Leaf::parameter).collect();
    put_parameters(&mut bytes, &uniforms);
    let counts = [program.outputs(), program.registers(), program.code().len()];
    put(&mut bytes, counts.map(|count| count as u32));
    put_code(&mut bytes, program.code());
    put(&mut bytes, [setup.slots().len() as u32]);
    for slot in setup.slots() {
        let word = slot.instruction * 4 + slot.word as usize;
        put(&mut bytes, [word as u32, slot.result as u32]);
    }
    bytes
}

fn write_notes(interface: &Interface, notes: &Notes) -> Vec<u8> {
    let parameters = interface.inputs.len() + interface.uniforms.len();
    let mut bytes = Vec::new();
    for (index, leaf) in interface.leaves().enumerate() {
        if let Some(note) = (notes.write)(leaf, index >= parameters) {
            put(&mut bytes, [index as u32]);
            put_padded(&mut bytes, &note);
        }
    }
    bytes
}

pub(super) fn read_signature(reader: &mut Reader<'_>) -> Result<Signature, LoadError> {
    let signature = Signature {
        name: text(reader.padded()?)?,
        parameters: reader.list(Reader::parameter)?,
        results: reader.list(Reader::word)?,
    };
    signature.validate().map_err(LoadError::Invalid)?;
    Ok(signature)
}

/// Adds to `plain` what the sections say.
pub(super) fn read_sections(mut reader: Reader<'_>, plain: Program) -> Result<Program, LoadError> {
    let (mut uniforms, mut notes) = (None, [None; NOTES.len()]);
    while !reader.0.is_empty() {
        let (tag, section) = (reader.word()?.to_le_bytes(), reader.padded()?);
        let place = match NOTES.iter().position(|notes| notes.tag == tag) {
            Some(index) => &mut notes[index],
            None if tag == UNIFORMS => &mut uniforms,
            None => continue,
        };
        if place.replace(section).is_some() {
            return Err(LoadError::Malformed("it has a section twice"));
        }
    }
    let mut interface = Interface::from(plain.signature());
    let setup = uniforms.map(|section| read_uniforms(Reader(section), &mut interface));
    let setup = setup.transpose()?;
    for (notes, section) in NOTES.iter().zip(notes) {
        read_notes(Reader(section.unwrap_or_default()), notes, &mut interface)?;
    }
    let code = plain.code().to_vec();
    let program = plain.with_interface(interface, setup);
    let program = program.map_err(LoadError::Invalid)?;
    match code.iter().zip(program.code()).position(|(a, b)| a != b) {
        Some(instruction) => Err(LoadError::Unbound { instruction }),
        None => Ok(program),
    }
}

fn read_uniforms(mut reader: Reader<'_>, interface: &mut Interface) -> Result<Setup, LoadError> {
    let uniforms = reader.list(Reader::parameter)?;
    interface.uniforms = uniforms.iter().map(Leaf::from).collect();
    interface.validate().map_err(LoadError::Invalid)?;
    let (results, registers) = (reader.word()? as usize, reader.word()? as usize);
    let instructions = reader.word()? as usize;
    let inputs = Leaf::components(&interface.uniforms).count();
    let signature = Signature::scalars("", inputs, results.min(MAX_REGISTERS + 1));
    let code = reader.code(instructions).ok();
    let program = code.and_then(|code| Program::new(signature, registers, code).ok());
    let program = program.ok_or(LoadError::Malformed("its setup program is invalid"))?;
    let slots = reader.list(|reader| {
        let (word, result) = (reader.word()? as usize, reader.word()? as usize);
        match Word::ALL.get(word % 4) {
            Some(&kind) => Ok(Slot::new(word / 4, kind, result)),
            None => Err(LoadError::Malformed("a slot is not a literal")),
        }
    })?;
    if !slots.is_sorted() {
        return Err(LoadError::Malformed("its slots are out of order"));
    }
    reader.finish()?;
    Ok(Setup::new(program, slots))
}

fn read_notes(
    mut reader: Reader<'_>,
    notes: &Notes,
    interface: &mut Interface,
) -> Result<(), LoadError> {
    let parameters = interface.inputs.iter_mut().chain(&mut interface.uniforms);
    let results = interface.results.iter_mut().map(|leaf| (leaf, true));
    let mut leaves = parameters
        .map(|leaf| (leaf, false))
        .chain(results)
        .enumerate();
    while !reader.0.is_empty() {
        let (wanted, note) = (reader.word()? as usize, reader.padded()?);
        leaves
            .find(|&(index, _)| index == wanted)
            .and_then(|(_, (leaf, is_result))| (notes.read)(leaf, is_result, note))
            .ok_or(LoadError::Malformed("a section's entry is garbled"))?;
    }
    Ok(())
}
