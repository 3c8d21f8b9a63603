//! The one declaration of every diagnostic code. Each doc comment is the code's `explain` page.
//!
//! A code keeps its meaning for good. Tests compile the examples: the first on a page must raise
//! the code, and the second must not.

use super::code::codes;

codes! {
    /// A character that is not part of the language
    ///
    /// Outside comments and import paths, source is ASCII. Text pasted from a web page or a word
    /// processor often brings smart quotes, a Unicode minus or invisible spaces. The message
    /// names the character.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { return x − 1; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return x - 1; }
    /// ```
    UnexpectedCharacter = "E0001",

    /// A comment or a path with no end
    ///
    /// A `/*` needs a `*/`. Such comments do not nest. An import path needs its closing quote on
    /// the same line.
    ///
    /// ```sl,error
    /// import "std/noise;
    /// fn main(x: f32) -> f32 { return hash(x); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// import "std/noise";
    /// fn main(x: f32) -> f32 { return hash(x); }
    /// ```
    Unterminated = "E0002",

    /// A number that cannot be read
    ///
    /// Every number is a decimal f32: `1`, `1.`, `.5`, `1e-3` or `1.0f`. There are no integer
    /// suffixes and no hexadecimal. The largest f32 is about 3.4e38.
    ///
    /// ```sl,error
    /// const MASK = 0xFF;
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// const MASK = 255;
    /// ```
    InvalidNumber = "E0003",

    /// A syntax error
    ///
    /// The message says what the parser expected and what it found. Statements end with `;`,
    /// bodies stand in braces, and every function states its result type.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { return x * 2 }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return x * 2; }
    /// ```
    Syntax = "E0004",

    /// A bracket that is never closed
    ///
    /// Each `(`, `[` and `{` needs its partner. One label shows where it was expected, the other
    /// where the bracket was opened.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { return (x + 1 * 2; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return (x + 1) * 2; }
    /// ```
    UnclosedDelimiter = "E0005",

    /// A declaration in the style of another language
    ///
    /// Names come first and types follow a colon. Inside a function, `let` declares a fixed value
    /// and `var` one that can change. Outside, there are only `fn`, `const` and `import`.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { float y = x * 2; return y; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { let y = x * 2; return y; }
    /// ```
    ForeignDeclaration = "E0006",

    /// A loop or a branch that the language lacks
    ///
    /// The machine has no jumps, so every loop is unrolled and needs a known length. Write a
    /// `for` over the most iterations that you want to pay for, and leave it with `break`. Use
    /// `else if` for `switch`, and `?:` for an `if` with a value.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 {
    ///     var y = x;
    ///     while y > 1 { y *= 0.5; }
    ///     return y;
    /// }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 {
    ///     var y = x;
    ///     for i in 0..8 {
    ///         if y <= 1 { break; }
    ///         y *= 0.5;
    ///     }
    ///     return y;
    /// }
    /// ```
    ForeignControl = "E0007",

    /// An operator that the language lacks
    ///
    /// There are no integers, so there are no bit operators. Write `pow(a, b)` for a power, `+=
    /// 1` for `++`, and `&&`, `||` and `!` for logic.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { return x ^ 2; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return pow(x, 2); }
    /// ```
    ForeignOperator = "E0008",

    /// An unknown variable or constant
    ///
    /// A variable can be used from its declaration to the end of its block. A constant comes from
    /// the same file, a file that it imports, or the prelude.
    ///
    /// ```sl,error
    /// fn main(radius: f32) -> f32 { return raduis * 2; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(radius: f32) -> f32 { return radius * 2; }
    /// ```
    UnknownName = "E0101",

    /// An unknown function
    ///
    /// A function comes from the same file, a file that it imports, or the prelude. Imports are
    /// not passed on: each file imports what it uses. Library names that start with `_` are
    /// private.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { return lerp(2, 3, x); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return mix(2, 3, x); }
    /// ```
    UnknownFunction = "E0102",

    /// An unknown type
    ///
    /// The types are `f32`, `f32x2`, `f32x3`, `f32x4` and `bool`. Every number is an `f32`, loop
    /// indices too.
    ///
    /// ```sl,error
    /// fn main(p: vec3) -> f32 { return p.x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(p: f32x3) -> f32 { return p.x; }
    /// ```
    UnknownType = "E0103",

    /// A name that is defined twice
    ///
    /// Functions can share a name only if their parameter types differ. The constants, structs and
    /// named imports of a file each need a name of their own, and so do the parameters and results of
    /// a function and the fields of a struct. Variables may shadow one another.
    ///
    /// ```sl,error
    /// const GAIN = 1;
    /// const GAIN = 2;
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// const GAIN = 1;
    /// const BOOST = 2;
    /// ```
    Duplicate = "E0104",

    /// A name that could mean two things
    ///
    /// Two imported files offer the same constant or struct, or a function that fits the call equally
    /// well. Rename one of them, give one import a name with `as`, or define the name in this file: a
    /// file's own items hide imported ones. Two overloads can also fit equally well, through their
    /// defaults. Then give an argument that only one of them takes.
    Ambiguous = "E0105",

    /// An import that cannot be read
    ///
    /// `std/NAME` is a library module. Any other path is a file, relative to the importing file,
    /// and must be a regular file of text. A program that embeds the compiler may forbid files.
    ///
    /// ```sl,error
    /// import "std/nosie";
    /// fn main(x: f32) -> f32 { return hash(x); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// import "std/noise";
    /// fn main(x: f32) -> f32 { return hash(x); }
    /// ```
    Import = "E0106",

    /// Recursion
    ///
    /// Every call is inlined, so a function cannot call itself, directly or through others. Nor
    /// can a constant depend on itself. The message shows the cycle. Use a loop instead.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { return x > 1 ? main(x * 0.5) : x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 {
    ///     var y = x;
    ///     for i in 0..8 { y = y > 1 ? y * 0.5 : y; }
    ///     return y;
    /// }
    /// ```
    Recursion = "E0107",

    /// No entry function
    ///
    /// A program is built from one function: the one that `--entry` names, or else `main`, or
    /// else the only function in the file. Choose among overloads with their parameter types, as
    /// in `--entry 'shade(f32x2, f32)'`.
    Entry = "E0108",

    /// A source file that cannot be read
    ///
    /// The file is missing, is not a regular file, or is not text in UTF-8 or UTF-16. The message
    /// gives the cause.
    Unreadable = "E0109",

    /// Files that import each other
    ///
    /// A file cannot import itself, directly or through others. The message shows the cycle.
    /// Move what the files share into a file of its own, and import that from each.
    ImportCycle = "E0110",

    /// A value of the wrong type
    ///
    /// Values are never converted when they are returned, assigned or declared with a type. Build
    /// a vector with a constructor, take part of one with a swizzle, and turn a `bool` into a
    /// number with `? 1 : 0`.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32x3 { return x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32x3 { return f32x3(x); }
    /// ```
    Mismatch = "E0201",

    /// An operator on the wrong types
    ///
    /// Arithmetic and comparisons take numbers: two of one width, or a scalar and a vector.
    /// Comparisons do not chain. Matrices have `+`, `-` and `*`, and structs and arrays no operator.
    ///
    /// ```sl,error
    /// fn main(a: f32x2, b: f32x3) -> f32x2 { return a + b; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(a: f32x2, b: f32x3) -> f32x2 { return a + b.xy; }
    /// ```
    Operands = "E0202",

    /// A condition that is not a `bool`
    ///
    /// `if`, `?:`, `&&`, `||` and `!` take `bool` values. A number is neither true nor false:
    /// compare it.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { if x { return 1; } return 0; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { if x > 0 { return 1; } return 0; }
    /// ```
    Condition = "E0203",

    /// A call with the wrong arguments
    ///
    /// The arguments must have the parameter types of one overload. A function that takes and
    /// returns only `f32` also takes vectors of one width, mixed with scalars, and applies to
    /// each component.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { return max(x); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return max(x, 0); }
    /// ```
    Arguments = "E0204",

    /// A constructor with the wrong components
    ///
    /// A constructor repeats one scalar, or joins scalars and vectors whose widths add up to its
    /// own. A matrix is built from its columns, or from all its numbers.
    ///
    /// ```sl,error
    /// fn main(uv: f32x2) -> f32x4 { return f32x4(uv, 1); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(uv: f32x2) -> f32x4 { return f32x4(uv, 0, 1); }
    /// ```
    Constructor = "E0205",

    /// An invalid swizzle
    ///
    /// A swizzle is one to four letters, all from `xyzw` or all from `rgba`, that name components
    /// of a vector. One that is assigned to names each component at most once.
    ///
    /// ```sl,error
    /// fn main(uv: f32x2) -> f32 { return uv.z; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(uv: f32x2) -> f32 { return uv.y; }
    /// ```
    Swizzle = "E0206",

    /// An invalid index
    ///
    /// Vectors, matrices and arrays have an index. One that is known when compiling is a whole number
    /// from 0 to one less than the length. Any other is floored and clamped.
    ///
    /// ```sl,error
    /// fn main(p: f32x3) -> f32 { return p[3]; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(p: f32x3) -> f32 { return p[2]; }
    /// ```
    Index = "E0207",

    /// A misused tuple
    ///
    /// A tuple is only a function's result. It cannot be a parameter, a variable or a constant,
    /// or hold another tuple. Take it apart with one name for each value.
    ///
    /// ```sl,error
    /// fn both(x: f32) -> (f32, f32) { return (x, -x); }
    /// fn main(x: f32) -> f32 { let pair = both(x); return x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn both(x: f32) -> (f32, f32) { return (x, -x); }
    /// fn main(x: f32) -> f32 { let (a, b) = both(x); return a * b; }
    /// ```
    Tuple = "E0208",

    /// A `bool` as the guard of `select` or `fmag`
    ///
    /// `select(t, f, g)` is `g > 0 ? t : f` with a number as its guard. WGSL's `select` takes a
    /// `bool` and has its values in the other order, so a `bool` is refused. Write `?:` instead.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { return select(1, 2, x > 3); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return x > 3 ? 1 : 2; }
    /// ```
    BoolGuard = "E0209",

    /// An assignment to something that cannot change
    ///
    /// Only a `var`, or components of one, can be assigned to. To change a parameter, shadow it:
    /// `var p = p;`.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { let y = x; y += 1; return y; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { var y = x; y += 1; return y; }
    /// ```
    Immutable = "E0210",

    /// A function that can end without a result
    ///
    /// Every path through a function must reach a `return`. Conditions and loop bounds are not
    /// looked at for this: an `if` needs an `else`, and a loop needs a `return` after it.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { if x > 0 { return 1; } }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { if x > 0 { return 1; } return 0; }
    /// ```
    MissingReturn = "E0211",

    /// `break` or `continue` outside a loop
    ///
    /// Both belong inside a `for`. Leave a function with `return`.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { if x > 1 { break; } return x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { if x > 1 { return 1; } return x; }
    /// ```
    OutsideLoop = "E0212",

    /// A value that must be known when compiling
    ///
    /// Loop bounds and defaults are made of numbers, constants, outer loop indices and
    /// `let` names for such values. For a varying count, loop to the largest and `break`.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 {
    ///     var sum = 0;
    ///     for i in 0..x { sum += i; }
    ///     return sum;
    /// }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 {
    ///     var sum = 0;
    ///     for i in 0..8 {
    ///         if i >= x { break; }
    ///         sum += i;
    ///     }
    ///     return sum;
    /// }
    /// ```
    NotConstant = "E0213",

    /// A loop bound that is not a whole number
    ///
    /// A loop counts in steps of 1 from its first bound up to, but not including, its second.
    /// Both are whole numbers within ±16,777,216, where an f32 can still count. Scale the index
    /// for other steps.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 {
    ///     var sum = x;
    ///     for t in 0..0.5 { sum += t; }
    ///     return sum;
    /// }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 {
    ///     var sum = x;
    ///     for i in 0..5 { sum += i * 0.1; }
    ///     return sum;
    /// }
    /// ```
    LoopBound = "E0214",

    /// An invalid attribute
    ///
    /// A function takes `@budget(instructions = N, registers = M)`, with either or both, and one
    /// of `@fast` and `@precise`. A numeric parameter takes `@range(low, high)`, with finite
    /// bounds in rising order. All values are constants.
    ///
    /// ```sl,error
    /// fn main(@range(1, 0) x: f32) -> f32 { return x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(@range(0, 1) x: f32) -> f32 { return x; }
    /// ```
    Attribute = "E0215",

    /// An expression as a statement
    ///
    /// Functions have no side effects and cannot change their arguments, so an expression on its
    /// own does nothing. Assign or return its value.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 { var y = x; max(y, 0); return y; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { var y = x; y = max(y, 0); return y; }
    /// ```
    UnusedValue = "E0216",

    /// A field that a struct does not have
    ///
    /// After a struct's `.` comes the name of one of its fields.
    ///
    /// ```sl,error
    /// struct Ray { origin: f32x3, direction: f32x3 }
    /// fn main(ray: Ray) -> f32x3 { return ray.dir; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// struct Ray { origin: f32x3, direction: f32x3 }
    /// fn main(ray: Ray) -> f32x3 { return ray.direction; }
    /// ```
    Field = "E0217",

    /// An array without a valid length
    ///
    /// An array has one element or more, and its length is part of its type. So the length is made
    /// of numbers, operators, `len`, `floor`, `ceil`, `min`, `max`, and constants or `let` names for
    /// such values. To use only some of the elements, leave the loop early.
    ///
    /// ```sl,error
    /// fn main(count: f32) -> f32 { return [0.5; count][0]; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// const MOST = 8;
    /// fn main(i: f32) -> f32 { return [0.5; MOST][i]; }
    /// ```
    Array = "E0218",

    /// An argument whose name does not fit
    ///
    /// A named argument has the name of a parameter or a field. Named arguments follow those without
    /// a name, in any order, and no parameter gets two.
    ///
    /// ```sl,error
    /// fn fade(t: f32, width: f32 = 0.1) -> f32 { return saturate(t / width); }
    /// fn main(t: f32) -> f32 { return fade(width = 0.5, t); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn fade(t: f32, width: f32 = 0.1) -> f32 { return saturate(t / width); }
    /// fn main(t: f32) -> f32 { return fade(t, width = 0.5); }
    /// ```
    ArgumentName = "E0219",

    /// A gradient that cannot be taken
    ///
    /// In `gradient(value, x)`, `x` is a parameter, a `let`, or a field, swizzle or constant index
    /// of one. Both hold only numbers. Either one of them is an `f32`, or both are vectors.
    ///
    /// ```sl,error
    /// fn main(t: f32) -> f32 { return gradient(sin(2 * t), 2 * t); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(t: f32) -> f32 {
    ///     let angle = 2 * t;
    ///     return gradient(sin(angle), angle);
    /// }
    /// ```
    Gradient = "E0220",

    /// A default that cannot be used
    ///
    /// A default is a number that keeps the promise of its `@range`. A range on a struct or an array
    /// applies to every number in it, so it must overlap the ranges of the fields and hold their
    /// defaults.
    ///
    /// ```sl,error
    /// fn main(@range(0, 1) gain: f32 = 2) -> f32 { return gain; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(@range(0, 2) gain: f32 = 2) -> f32 { return gain; }
    /// ```
    Default = "E0221",

    /// A function over its `@budget`
    ///
    /// The optimized function is longer, or needs more registers, than its `@budget` allows. For
    /// instructions, the message shows where most of them go. For registers, it shows the values
    /// that are live at the peak, and how few registers `--max-registers` could reach.
    ///
    /// ```sl,error
    /// @budget(instructions = 1)
    /// fn main(x: f32) -> f32 { return x * x + x * 3; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// @budget(instructions = 4)
    /// fn main(x: f32) -> f32 { return x * x + x * 3; }
    /// ```
    Budget = "E0301",

    /// A program that does not fit in its registers
    ///
    /// Even with values computed again, the program needs more registers than `--max-registers`
    /// or the machine allows. The message gives the fewest found and the values that are live
    /// at the peak. Inputs and outputs each need a register.
    Registers = "E0302",

    /// A limit of the compiler
    ///
    /// The source is too long, too deeply nested or imported, or becomes too large once loops are
    /// unrolled and calls inlined. The message names the limit.
    ///
    /// ```sl,error
    /// fn main(x: f32) -> f32 {
    ///     var y = x;
    ///     for i in 0..1e9 { y = y * y + x; }
    ///     return y;
    /// }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 {
    ///     var y = x;
    ///     for i in 0..100 { y = y * y + x; }
    ///     return y;
    /// }
    /// ```
    Limit = "E0303",

    /// A fault of the compiler
    ///
    /// The compiler caught a mistake of its own, and stopped instead of emitting wrong code. The
    /// source is not to blame. Please report it, with the source and the flags.
    Internal = "E0304",

    /// An error in assembly
    ///
    /// A `.fasm` file starts with `.def name, inputs, outputs`. Each further line is an
    /// instruction such as `%r3 = fmag %r0, %r1, -0.0, 1.0`, whose operands are `a`, `b`, `c` and
    /// the guard. `a` is a register, and the others are registers or finite numbers.
    Assembly = "E0401",

    /// A mistake in a project
    ///
    /// `fmag.toml` is not valid TOML, has a key or a value that it cannot have, or names something
    /// that is not there. Or a new value for a constant, from the project or from `-D`, does not
    /// have the constant's type. The keys are `fast-math`, `max-registers`, `tolerance`,
    /// `import-paths`, `programs`, `output` and `constants`.
    Project = "E0501",

    /// A test that is not used as one
    ///
    /// A function with `@test` returns `bool`, and only other tests can call it. That keeps tests
    /// out of every program.
    ///
    /// ```sl,error
    /// @test
    /// fn squares(x: f32) -> f32 { return x * x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// @test
    /// fn squares(x: f32) -> bool { return x * x >= 0; }
    /// ```
    Test = "E0502",

    /// A NaN or an infinity from finite operands
    ///
    /// A checked run met an operation that overflows or has no result, such as `1e30 * 1e30`.
    /// Scale or clamp the operands, or guard the operation with an `if`. `fmagc run --values`
    /// shows where they came from.
    NotFinite = "E0601",

    /// An argument outside a routine's domain
    ///
    /// A checked run met a call such as `sqrt(-1)`, or a division by zero. The routine's doc
    /// comment gives its domain. Clamp the argument, as in `sqrt(max(x, 0))`, or guard the call
    /// with an `if`.
    Domain = "E0602",

    /// A value that breaks a `@range` or an `assume`
    ///
    /// A checked run met a value outside the range that was promised for it. The compiler has
    /// relied on the promise, so what follows is unspecified. Mend the value, or widen the range.
    BrokenRange = "E0603",

    /// An unused variable or parameter
    ///
    /// Nothing reads the value. Remove it, or start its name with `_`. Loop indices and the
    /// parameters of `main` are exempt.
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { let y = x * 2; return x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { let y = x * 2; return y; }
    /// ```
    UnusedVariable = "W0001",

    /// Unreachable code
    ///
    /// The statement follows a `return`, `break` or `continue` on every path, so it never runs.
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return x; return -x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return x; }
    /// ```
    Unreachable = "W0002",

    /// An unused import
    ///
    /// The file uses nothing from the import, or imports it twice.
    ///
    /// ```sl
    /// import "std/noise";
    /// fn main(x: f32) -> f32 { return x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return x; }
    /// ```
    UnusedImport = "W0003",

    /// An unused constant
    ///
    /// The file has a `main`, and nothing in it reads the constant. Remove it, or start its name
    /// with `_`. Functions are never reported, since any of them can be an entry point.
    ///
    /// ```sl
    /// const GAIN = 2;
    /// fn main(x: f32) -> f32 { return x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// const GAIN = 2;
    /// fn main(x: f32) -> f32 { return x * GAIN; }
    /// ```
    UnusedConstant = "W0004",

    /// An argument that breaks a `@range`
    ///
    /// The function is compiled on the promise that its parameter stays in the range, so its
    /// result for an argument that is never in it is unspecified. Change the argument, or widen the
    /// range. An argument that is only sometimes outside gets no warning.
    ///
    /// ```sl
    /// fn ease(@range(0, 1) t: f32) -> f32 { return t * t; }
    /// fn main(x: f32) -> f32 { return x * ease(2); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn ease(@range(0, 2) t: f32) -> f32 { return t * t; }
    /// fn main(x: f32) -> f32 { return x * ease(2); }
    /// ```
    BrokenPromise = "W0005",

    /// A loop that counts down
    ///
    /// A loop only counts up, so one that starts above its end never runs. Count up, and compute
    /// the falling value from the index.
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 {
    ///     var y = x;
    ///     for i in 4..0 { y = y * x + i; }
    ///     return y;
    /// }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 {
    ///     var y = x;
    ///     for i in 0..4 { y = y * x + (4 - i); }
    ///     return y;
    /// }
    /// ```
    BackwardLoop = "W0006",

    /// An argument outside a function's domain
    ///
    /// Wherever the call runs, the library function gets a value that it has no result for, such as
    /// a negative number for `sqrt` or a divisor of 0. What is known of the argument comes from
    /// constants, `@range`s and conditions. One that is only sometimes outside gets no warning.
    ///
    /// ```sl
    /// fn main(@range(0, 1) x: f32) -> f32 { return sqrt(x - 2); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(@range(0, 1) x: f32) -> f32 { return sqrt(2 - x); }
    /// ```
    OutsideDomain = "W0007",

    /// An idiom that means something else here
    ///
    /// `--n` is two minus signs, and changes nothing. `x != x` is no test for NaN, because a
    /// comparison with a NaN may give either answer: call `isnan`.
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return x != x ? 0 : x; }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(x: f32) -> f32 { return isnan(x) ? 0 : x; }
    /// ```
    FalseFriend = "W0008",

    /// A gradient that is always 0
    ///
    /// Only what is computed from a name depends on it. Another parameter, or a `let` before it,
    /// does not, even if the caller computed both from one value.
    ///
    /// ```sl
    /// fn normal(d: f32, p: f32x2) -> f32x2 { return gradient(d, p); }
    /// fn main(p: f32x2) -> f32x2 { return normal(length(p), p); }
    /// ```
    ///
    /// Instead:
    ///
    /// ```sl
    /// fn main(p: f32x2) -> f32x2 { return gradient(length(p), p); }
    /// ```
    FlatGradient = "W0009",
}
