//! How large a model may be. Past a limit the compiler refuses it at once, and names the limit.

/// The size of a model's source.
pub const SOURCE_BYTES: usize = 8 << 20;

/// Levels of brackets, blocks and types, and links in a chain of named types or of aliases.
pub const NESTING: usize = 128;

/// Operators on the way from an expression to its deepest operand. A chain of `&` or of `|` on
/// booleans counts as one.
pub const EXPRESSION_HEIGHT: usize = 1_000;

/// The width of the state, of any one type, and of the variables of any one rule or routine. Each
/// leaf takes the bits for its values and for undefined.
pub const BITS: u128 = 1 << 22;

/// Fields in any one type, with those of the records inside it. An array's element counts once.
pub const FIELDS: usize = 10_000;

/// Rules and start states, as written.
pub const RULES: usize = 100_000;

/// Instances of all rules, start states and predicates together.
pub const INSTANCES: u128 = 100_000_000;

/// Instances of the state expressions in all temporal properties together.
pub const ATOM_INSTANCES: u128 = 1 << 16;

/// The source of the rulesets and aliases around rules, counted again for each rule inside them.
pub const CONTEXT_BYTES: usize = 8 << 20;

/// The code that is compiled more than once: the source of a routine, for each way to pass its
/// arguments after the fourth, and 16 bytes for each field or variable that is handled by itself in a
/// conversion, in a comparison or after a guard that stores.
pub const REPEATED_BYTES: usize = 1 << 20;

/// Operators in one LTL formula, outside its state expressions.
pub const LTL_OPERATORS: usize = 64;

/// Uses of `DIAM` and `BOX` in all formulas together.
pub const MODALITIES: usize = 1_000;

/// Abstract models that one model refines.
pub const REFINEMENTS: usize = 16;

/// Mistakes that one run reports.
pub const DIAGNOSTICS: usize = 100;

/// Enums and scalarsets in one union.
pub const UNION_MEMBERS: usize = 256;

/// Processes in the system, with each value of an index counted.
pub const PROCESSES: u128 = 4_096;

/// Rules that the steps of processes become.
pub const PROCESS_RULES: usize = 5_000;

/// The source of processes, counted again for each copy that lowering makes.
pub const PROCESS_BYTES: usize = 8 << 20;
