//! Reading. Everything goes through the builder, so what is read is verified.

use fmag_bytecode::{Parameter, Signature};
use rustc_hash::FxHashMap;

use super::{MODES, is_word_character};
use crate::op::{Fma, Op};
use crate::routine::{Fact, Routine};
use crate::{Block, Function, FunctionBuilder, Tolerance, Value};

/// Text that is not a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ParseError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

type Parsed<T> = Result<T, Box<dyn std::error::Error>>;

pub(crate) fn parse(text: &str) -> Result<Vec<Function>, ParseError> {
    let mut functions = Vec::new();
    let mut open: Option<Reader> = None;
    for (index, text) in text.lines().enumerate() {
        let mut line = Line(text.trim());
        let mut read = || -> Parsed<()> {
            match open.take() {
                reader if line.is_done() => open = reader,
                None => open = Some(Reader::new(&mut line)?),
                Some(reader) if line.eat("}") => functions.push(reader.builder.finish()?),
                Some(reader) => open.insert(reader).statement(&mut line)?,
            }
            line.is_done()
                .then_some(())
                .ok_or_else(|| line.expected("the end of the line"))
        };
        read().map_err(|error| ParseError {
            line: index + 1,
            message: error.to_string(),
        })?;
    }
    match open {
        None => Ok(functions),
        Some(_) => Err(ParseError {
            line: text.lines().count(),
            message: "the last function has no `}`".to_owned(),
        }),
    }
}

/// What is left of a line. Commas count as space.
struct Line<'t>(&'t str);

impl<'t> Line<'t> {
    fn is_done(&self) -> bool {
        self.0.is_empty() || self.0.starts_with("//")
    }

    fn advance(&mut self, bytes: usize) -> &'t str {
        let (taken, rest) = self.0.split_at(bytes);
        self.0 = rest.trim_start_matches([' ', '\t', ',']);
        taken
    }

    fn eat(&mut self, token: &str) -> bool {
        self.0.starts_with(token) && !self.advance(token.len()).is_empty()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        self.eat(token)
            .then_some(())
            .ok_or_else(|| self.expected(&format!("`{token}`")))
    }

    fn expected(&self, what: &str) -> Box<dyn std::error::Error> {
        format!("expected {what}, found `{}`", self.0).into()
    }

    fn word(&mut self) -> Parsed<&'t str> {
        match self
            .0
            .find(|c| !is_word_character(c))
            .unwrap_or(self.0.len())
        {
            0 => Err(self.expected("a word")),
            length => Ok(self.advance(length)),
        }
    }

    fn name(&mut self) -> Parsed<String> {
        if !self.0.starts_with('"') {
            return Ok(self.word()?.to_owned());
        }
        let (mut name, mut is_escaped) = (String::new(), false);
        for (offset, character) in self.0.char_indices().skip(1) {
            match (std::mem::take(&mut is_escaped), character) {
                (false, '"') => {
                    self.advance(offset + 1);
                    return Ok(name);
                }
                (false, '\\') => is_escaped = true,
                (true, 'n') => name.push('\n'),
                _ => name.push(character),
            }
        }
        Err(self.expected("a closing quote"))
    }

    /// The items between parentheses.
    fn group<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect("(")?;
        std::iter::from_fn(|| (!self.eat(")")).then(|| item(self))).collect()
    }

    fn fact(&mut self) -> Parsed<(Fact, String)> {
        let fact = Fact::named(self.word()?).ok_or_else(|| self.expected("a fact"))?;
        Ok((fact, self.name()?))
    }

    /// A parameter, and whether it is uniform.
    fn parameter(&mut self) -> Parsed<(Parameter, bool)> {
        let name = self.name()?;
        self.expect(":")?;
        let parameter = Parameter::new(name, self.word()?.parse()?);
        let parameter = match self.eat("in ") {
            true => parameter.with_range(self.word()?.parse()?, self.word()?.parse()?),
            false => parameter,
        };
        let is_mark = |rest: &str| rest.starts_with([',', ')']);
        let is_uniform = self.0.strip_prefix("uniform").is_some_and(is_mark);
        Ok((parameter, is_uniform && self.eat("uniform")))
    }
}

struct Reader<'t> {
    builder: FunctionBuilder,
    inputs: Vec<Value>,
    values: FxHashMap<&'t str, Value>,
    blocks: FxHashMap<&'t str, Block>,
}

impl<'t> Reader<'t> {
    fn new(line: &mut Line<'t>) -> Parsed<Self> {
        line.expect("fn ")?;
        let name = line.name()?;
        let (parameters, uniforms): (_, Vec<_>) = line.group(Line::parameter)?.into_iter().unzip();
        line.expect("->")?;
        let results = line.group(|line| Ok(line.word()?.parse()?))?;
        let mut builder = FunctionBuilder::new(Signature {
            name,
            parameters,
            results,
        })?;
        for index in (0..uniforms.len()).filter(|&index| uniforms[index]) {
            builder.set_uniform(index)?;
        }
        if line.eat("symbol ") {
            builder.set_symbol(line.name()?);
        }
        if let Some((mode, _)) = MODES.iter().find(|(_, word)| line.eat(word)) {
            builder.set_math_mode(*mode);
        }
        builder.set_mode_reaches_callees(line.eat("all"));
        if line.eat("tolerance ") {
            let tolerance = Tolerance::new(line.word()?.parse()?, line.word()?.parse()?);
            builder.set_tolerance(Some(
                tolerance.ok_or("a tolerance is finite and not negative")?,
            ));
        }
        builder.set_library(line.eat("library"));
        if line.eat("routine") {
            let mut routine = Routine::default();
            for (fact, value) in line.group(Line::fact)? {
                routine = routine.with(fact, value);
            }
            builder.set_routine(routine)?;
        }
        line.expect("{")?;
        Ok(Self {
            inputs: builder.inputs(),
            values: FxHashMap::default(),
            blocks: FxHashMap::from_iter([("b0", builder.current_block())]),
            builder,
        })
    }

    fn statement(&mut self, line: &mut Line<'t>) -> Parsed<()> {
        if line.0.starts_with(['%', '=']) {
            return self.definition(line);
        }
        if line.eat("jump ") {
            let target = self.block(line)?;
            self.builder.jump(target)?;
        } else if line.eat("branch ") {
            let (guard, then, otherwise) =
                (self.value(line)?, self.block(line)?, self.block(line)?);
            self.builder.branch(guard, then, otherwise)?;
        } else if line.eat("return") {
            let values = self.values(line)?;
            self.builder.ret(&values)?;
        } else {
            let block = self.block(line)?;
            line.expect(":")?;
            self.builder.switch_to(block)?;
        }
        Ok(())
    }

    fn definition(&mut self, line: &mut Line<'t>) -> Parsed<()> {
        let names = std::iter::from_fn(|| (!line.eat("=")).then(|| line.word()));
        let names = names.collect::<Parsed<Vec<_>>>()?;
        let values = match line.word()? {
            "call" => {
                let (callee, arguments) = (line.name()?, line.group(|line| self.value(line))?);
                self.builder.call(&callee, &arguments, names.len())?
            }
            "range_of" => {
                let value = self.value(line)?;
                self.builder.range_of(value)?.to_vec()
            }
            "phi" => {
                let mut pairs = Vec::new();
                while !line.is_done() {
                    pairs.push((self.block(line)?, self.value(line)?));
                }
                vec![self.builder.phi(&pairs)?]
            }
            mnemonic => vec![self.operation(mnemonic, line)?],
        };
        if names.len() != values.len() {
            return Err(format!("expected {} names before `=`", values.len()).into());
        }
        self.values.extend(names.into_iter().zip(values));
        Ok(())
    }

    fn operation(&mut self, mnemonic: &str, line: &mut Line<'t>) -> Parsed<Value> {
        let values = self.values(line)?;
        let ids = self.builder.ids(&values)?;
        let op = match (mnemonic, &*ids) {
            ("is_fast", []) => return Ok(self.builder.is_fast()?),
            ("assume", [_, _, _]) => {
                return Ok(self.builder.assume(values[0], values[1], values[2])?);
            }
            ("with_inverse", [_, _]) => {
                return Ok(self.builder.with_inverse(values[0], values[1])?);
            }
            ("known_inverse", [_]) => return Ok(self.builder.known_inverse(values[0])?),
            ("sharpen", [_]) => return Ok(self.builder.sharpen(values[0])?),
            ("variable", [_]) => return Ok(self.builder.variable(values[0])?),
            ("gradient", [_, _]) => return Ok(self.builder.gradient(values[0], values[1])?),
            ("copy", &[a]) => Op::copy(a),
            ("neg", &[a]) => Op::Fma(Fma::negation(a)),
            ("add", &[a, b]) => Op::Fma(Fma::sum(a, b)),
            ("sub", &[a, b]) => Op::Fma(Fma::difference(a, b)),
            ("mul", &[a, b]) => Op::Fma(Fma::product(a, b)),
            ("fma", &[a, b, c]) => Op::Fma(Fma::new(a, b, c)),
            ("select", &[then, otherwise, guard]) => Op::select(then, otherwise, guard),
            ("fmag", &[a, b, c, fallback, guard]) => Op::Fmag {
                value: Fma::new(a, b, c),
                fallback,
                guard,
            },
            ("min", &[a, b]) => Op::Min(a, b),
            ("max", &[a, b]) => Op::Max(a, b),
            ("abs", &[a]) => Op::Abs(a),
            _ => return Err(format!("there is no `{mnemonic}` of {} operands", ids.len()).into()),
        };
        let may_be_loose = !matches!(mnemonic, "fma" | "fmag" | "select" | "abs");
        Ok(match may_be_loose && line.eat("loose") {
            true => self.builder.loose(op)?,
            false => self.builder.exact(op)?,
        })
    }

    fn block(&mut self, line: &mut Line<'t>) -> Parsed<Block> {
        Ok(*self
            .blocks
            .entry(line.word()?)
            .or_insert_with(|| self.builder.new_block()))
    }

    fn value(&mut self, line: &mut Line<'t>) -> Parsed<Value> {
        let word = line.word()?;
        let Some(name) = word.strip_prefix('%') else {
            return Ok(self.builder.constant(word.parse()?));
        };
        let input = || self.inputs.get(name.parse::<usize>().ok()?);
        let value = self.values.get(word).or_else(input);
        value
            .copied()
            .ok_or_else(|| format!("`{word}` is not defined").into())
    }

    fn values(&mut self, line: &mut Line<'t>) -> Parsed<Vec<Value>> {
        let has_more = |line: &Line| !line.is_done() && !line.0.starts_with("loose");
        std::iter::from_fn(|| has_more(line).then(|| self.value(line))).collect()
    }
}
