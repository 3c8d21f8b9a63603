//! Finds and verifies the shortest FMAG sequence for a function of one or two inputs.
//!
//! A [`Problem`] is a reference (a program or a closure), its domain and a [`Tolerance`].
//! [`superoptimize`] searches, and [`verify`] checks a sequence from anywhere.
//!
//! ```
//! use fmag_bytecode::Signature;
//! use fmag_superopt::{Options, Problem, superoptimize};
//!
//! let mut signature = Signature::scalars("distance_to_3", 1, 1);
//! signature.parameters[0].range = Some((2.0, 4.0));
//! let problem = Problem::from_closure(signature, |x| (x[0] - 3.0).abs())?;
//! let options = Options { constants: vec![3.0, -3.0], ..Options::default() };
//!
//! let outcome = superoptimize(&problem, &options)?;
//! assert_eq!(outcome.program.code().len(), 3);
//! assert!(outcome.verification.exhaustive && outcome.is_minimal());
//! println!("{}", outcome.to_assembly());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cases;
mod constants;
mod evolution;
mod exhaustive;
mod functions;
mod judge;
mod options;
mod outcome;
mod problem;
mod progress;
mod sampler;
mod search;
mod source;
mod stochastic;
mod tune;
mod verify;

pub use functions::MathFunction;
pub use options::{Options, Strategy};
pub use outcome::{LowerBound, Outcome};
pub use problem::{Error, Problem, Tolerance};
pub use progress::Progress;
pub use search::superoptimize;
pub use source::Booleans;
pub use verify::{Counterexample, Verification, verify};
