//! `loadstring` and `load`: compiling text while a script runs.

use gc_arena::Collect;
use healthpad_manifest::go::to_utf8;

use crate::error::Error;
use crate::lower::{self, Options, Site};
use crate::machine::value::as_text;
use crate::machine::{Call, Flow, Outcome, Step, Task, Value};
use crate::script::CHUNK_NAME;
use crate::syntax;

const FUEL_PER_CHUNK: usize = 5000;
const FUEL_PER_SOURCE_BYTE: usize = 200;

pub fn loadstring<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let source = call.text(1)?;
    let name = call.optional_string(2)?.unwrap_or(CHUNK_NAME.as_bytes());
    compile(call, &source, name)?;
    Ok(Flow::Return)
}

pub fn load<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let reader = call.function(1)?.into();
    let name = call.optional_string(2)?.unwrap_or(b"?").to_vec();
    call.vm.reserve(name.len())?;
    call.run(Read {
        reader,
        name,
        source: None,
    })
}

/// Leaves the function, or nil and a message.
fn compile<'gc>(call: &mut Call<'gc, '_>, source: &[u8], name: &[u8]) -> Outcome<'gc, ()> {
    let vm = call.vm;
    let bytes = source.len() + name.len();
    vm.burn(
        bytes
            .saturating_mul(FUEL_PER_SOURCE_BYTE)
            .saturating_add(FUEL_PER_CHUNK),
    )?;
    let (source, name) = (to_utf8(source), to_utf8(name));
    let options = Options {
        first_site: vm.site_count(),
        loaded_chunk: Some(name.as_str().into()),
        merges_nil: vm.dialect.merges_nil,
        ..Options::for_script(&source)
    };
    match syntax::parse_embedded(&source).and_then(|tree| lower::lower(&tree, &options)) {
        Ok(program) => {
            // Sites are never freed, so they count as memory for the rest of the run.
            let sites = program.sites.len() * size_of::<Site>();
            vm.ctx.metrics().mark_external_allocation(sites);
            call.set_results([vm.load(&program).into()]);
        }
        Err(error) => call.set_results([Value::Nil, vm.string(Error::in_chunk(&name, error).text)]),
    }
    Ok(())
}

#[derive(Collect)]
#[collect(no_drop)]
struct Read<'gc> {
    reader: Value<'gc>,
    name: Vec<u8>,
    /// `None` before the first piece is asked for.
    source: Option<Vec<u8>>,
}

impl<'gc> Task<'gc> for Read<'gc> {
    fn step(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc, Step<'gc>> {
        let Some(source) = &mut self.source else {
            self.source = Some(Vec::new());
            return call.invoke(self.reader, &[]);
        };
        match (call.argument(1), as_text(call.argument(1))) {
            (_, Some(piece)) if !piece.is_empty() => {
                call.vm
                    .burn(piece.len().saturating_mul(FUEL_PER_SOURCE_BYTE))?;
                source.extend_from_slice(&piece);
                return call.invoke(self.reader, &[]);
            }
            (Value::Nil, _) | (_, Some(_)) => compile(call, source, &self.name)?,
            _ => {
                let message = call.vm.name("reader function must return a string");
                call.set_results([Value::Nil, message]);
            }
        }
        Ok(Step::Done)
    }
}
