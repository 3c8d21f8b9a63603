//! The IR before and after each pass. `UPDATE_EXPECT=1` writes the expectations anew.

use expect_test::{Expect, expect};
use fmag_ir::{Module, Options, Pass, dump};

use crate::{FAST, STRICT};

/// Checks `main` after `pass`. Its inputs are `%0` and so on, and a `;` stands for a line break.
fn check_with(options: Options, pass: Pass, text: &str, after: Expect) {
    let module = Module::parse(&text.replace(';', "\n")).unwrap();
    after.assert_eq(&dump(&module, "main", &options, pass).unwrap());
}

fn check(pass: Pass, text: &str, after: Expect) {
    check_with(STRICT, pass, text, after);
}

#[test]
fn inline_replaces_calls_and_follows_constant_branches() {
    let text = "
        fn scale(x: 1, twice: 1) -> (1) {
            branch %1, b1, b2
        b1:; %2 = mul %0, 2; return %2
        b2:; return %0
        }
        fn main(x: 1) -> (1) {
            %1 = call scale(%0, 1); %2 = call scale(%1, 0); %3 = call scale(%2, %0)
            return %3
        }";
    check(
        Pass::Inline,
        text,
        expect![[r#"
        b0:
            %1 = mul %0, 2.0
            branch %0, b1, b2
        b1:
            %2 = mul %1, 2.0
            jump b3
        b2:
            jump b3
        b3:
            %3 = phi b1 %2, b2 %1
            return %3
    "#]],
    );
}

#[test]
fn inline_answers_range_questions_under_the_enclosing_conditions() {
    let text = "
        fn main(x: 1 in -4 4) -> (3) {
            %1 = sub %0, 1; branch %1, b1, b2
        b1:; %2 = mul %0, %0; %3, %4, %5 = range_of %2; return %3, %4, %5
        b2:; %6 = abs %0; %7 = assume %6, 0, 2; %8, %9, %10 = range_of %7; return %8, %9, %10
        }";
    check(
        Pass::Inline,
        text,
        expect![[r#"
        b0:
            %1 = sub %0, 1.0
            branch %1, b1, b2
        b1:
            %2 = mul %0, %0
            jump b3
        b2:
            %3 = abs %0
            %4 = copy %3
            jump b3
        b3:
            %5 = phi b1 1.0000002, b2 0.0
            %6 = phi b1 16.0, b2 2.0
            %7 = phi b1 1.0000002, b2 0.0
            return %5, %6, %7
    "#]],
    );
}

#[test]
fn a_promise_reaches_only_its_own_result() {
    let text = "
        fn main(x: 1) -> (2) {
            %1 = assume %0, 0, 1; %2 = abs %1; %3 = abs %0; return %2, %3
        }";
    check(
        Pass::Fold,
        text,
        expect![[r#"
        b0:
            %1 = abs %0
            return %0, %1
    "#]],
    );
}

#[test]
fn ranges_remove_decided_tests() {
    let text = "
        fn main(x: 1 in 0 1, y: 1) -> (4) {
            %2 = abs %0; %3 = min %2, 2; %4 = sub %0, 3; %5 = select 7, %1, %4
            %6 = mul %1, %1; %7 = max %6, 0; %8 = fma %0, 0, %1
            return %3, %5, %7, %8
        }";
    check(
        Pass::Ranges,
        text,
        expect![[r#"
        b0:
            %2 = copy %0
            %3 = copy %2
            %4 = sub %0, 3.0
            %5 = copy %1
            %6 = mul %1, %1
            %7 = copy %6
            %8 = copy %1
            return %3, %5, %7, %8
    "#]],
    );
}

#[test]
fn ternary_turns_diamonds_that_merge_or_return_into_selects() {
    let text = "
        fn main(x: 1, y: 1) -> (1) {
            branch %0, b1, b2
        b1:; return 5
        b2:; branch %1, b3, b5
        b3:; %2 = mul %0, %1; jump b4
        b4:; jump b5
        b5:; %3 = phi b2 %0, b4 %2; return %3
        }";
    check(
        Pass::Ternary,
        text,
        expect![[r#"
        b0:
            %2 = mul %0, %1
            %3 = select %2, %0, %1
            %4 = select 5.0, %3, %0
            return %4
    "#]],
    );
}

const CROSSING_BRANCHES: &str = "
    fn main(x: 1, y: 1, z: 1) -> (1) {
        branch %0, b1, b2
    b1:; branch %1, b3, b2
    b2:; %3 = mul %2, %2; return %3
    b3:; return %2
    }";

#[test]
fn ternary_leaves_what_is_no_diamond() {
    check(
        Pass::Ternary,
        CROSSING_BRANCHES,
        expect![[r#"
        b0:
            branch %0, b1, b4
        b1:
            branch %1, b2, b3
        b2:
            jump b6
        b3:
            jump b5
        b4:
            jump b5
        b5:
            %3 = mul %2, %2
            jump b6
        b6:
            %4 = phi b2 %2, b5 %3
            return %4
    "#]],
    );
}

#[test]
fn if_convert_flattens_the_rest() {
    check(
        Pass::IfConvert,
        CROSSING_BRANCHES,
        expect![[r#"
        b0:
            %3 = select 0.0, 1.0, %1
            %4 = select %3, 1.0, %0
            %5 = mul %2, %2
            %6 = select 1.0, 0.0, %1
            %7 = select %6, 0.0, %0
            %8 = select 1.0, %7, %4
            %9 = select %5, %2, %4
            return %9
    "#]],
    );
}

#[test]
fn if_convert_carries_one_result_along_a_chain_of_exits() {
    let text = "
        fn main(x: 1) -> (1) {
            %1 = fma %0, %0, -2; branch %1, b9, b1
        b1:; %2 = fma %1, %1, -2; branch %2, b9, b2
        b2:; %3 = fma %2, %2, -2; branch %3, b9, b3
        b3:; %4 = fma %3, %3, -2; branch %4, b9, b4
        b4:; %5 = fma %4, %4, -2; branch %5, b9, b5
        b5:; jump b9
        b9:; %6 = phi b0 1, b1 2, b2 3, b3 4, b4 5, b5 6; return %6
        }";
    check(
        Pass::Fuse,
        text,
        expect![[r#"
            b0:
                %1 = fma %0, %0, -2.0
                %2 = select 1.0, 2.0, %1
                %3 = fma %1, %1, -2.0
                %4 = select %3, %1, %3
                %5 = select %2, 3.0, %4
                %6 = fma %3, %3, -2.0
                %7 = fmag %4, -1.0, 0.0, 1.0, %4
                %8 = fmag %6, -1.0, 0.0, %7, %6
                %9 = select 4.0, %5, %8
                %10 = fma %6, %6, -2.0
                %11 = fmag %10, -1.0, 0.0, %8, %10
                %12 = select 6.0, %9, %11
                %13 = fmag %10, %10, -2.0, %11, %11
                %14 = select 5.0, %12, %13
                return %14
        "#]],
    );
}

#[test]
fn fold_applies_identities_but_keeps_a_product_with_zero() {
    let text = "
        fn main(x: 1, y: 1) -> (4) {
            %2 = mul %0, 1; %3 = add 0, %2; %4 = select %3, %0, %1
            %5 = neg %1; %6 = neg %5; %7 = fma 2, 3, %6; %8 = mul %0, 0; %9 = min %0, %3
            return %4, %7, %8, %9
        }";
    check(
        Pass::Fold,
        text,
        expect![[r#"
        b0:
            %2 = neg %1
            %3 = add %1, 6.0
            %4 = mul %0, 0.0
            return %0, %3, %4, %0
    "#]],
    );
}

#[test]
fn order_puts_constants_last() {
    let text = "
        fn main(x: 1, y: 1) -> (4) {
            %2 = mul 3, %0; %3 = add %1, %0; %4 = fma %1, %0, 2; %5 = max 1, %1
            return %2, %3, %4, %5
        }";
    check(
        Pass::Order,
        text,
        expect![[r#"
        b0:
            %2 = mul %0, 3.0
            %3 = add %0, %1
            %4 = fma %0, %1, 2.0
            %5 = max %1, 1.0
            return %2, %3, %4, %5
    "#]],
    );
}

#[test]
fn cse_shares_equal_values_but_not_across_math_modes() {
    let text = "
        fn main(x: 1, y: 1) -> (3) {
            %2 = mul %0, %1; %3 = mul %1, %0; %4 = mul %0, %1 loose
            %5 = add %2, 1; %6 = add %3, 1; return %5, %6, %4
        }";
    check_with(
        FAST,
        Pass::Cse,
        text,
        expect![[r#"
        b0:
            %2 = mul %0, %1
            %3 = mul %0, %1 loose
            %4 = add %2, 1.0
            return %4, %4, %3
    "#]],
    );
}

#[test]
fn peel_finds_the_guard_behind_a_truth_value_and_its_complement() {
    let text = "
        fn main(x: 1, y: 1, z: 1) -> (2) {
            %3 = select 1, 0, %0; %4 = sub 1, %3
            %5 = select %1, %2, %3; %6 = select %1, %2, %4; return %5, %6
        }";
    check(
        Pass::Peel,
        text,
        expect![[r#"
        b0:
            %3 = select %1, %2, %0
            %4 = select %2, %1, %0
            return %3, %4
    "#]],
    );
}

#[test]
fn peel_combines_guards() {
    let text = "
        fn main(x: 1, y: 1, z: 1) -> (1) {
            %3 = select 1, 0, %0; %4 = select 0, 1, %1; %5 = select %4, 0, %3
            %6 = select 9, %2, %5; return %6
        }";
    check(
        Pass::Peel,
        text,
        expect![[r#"
        b0:
            %3 = fmag %1, -1.0, 0.0, %0, %1
            %4 = select 9.0, %2, %3
            return %4
    "#]],
    );
}

#[test]
fn extrema_are_recognized_only_where_no_nan_can_tell() {
    let text = "
        fn main(x: 2 in 0 1, z: 1) -> (3) {
            %3 = sub %1, %0; %4 = select %0, %1, %3
            %5 = sub %2, %0; %6 = select %0, %2, %5
            %7 = neg %2; %8 = select %2, %7, %2; return %4, %6, %8
        }";
    check(
        Pass::Extrema,
        text,
        expect![[r#"
        b0:
            %3 = sub %1, %0
            %4 = min %0, %1
            %5 = sub %2, %0
            %6 = select %0, %2, %5
            %7 = neg %2
            %8 = abs %2
            return %4, %6, %8
    "#]],
    );
}

#[test]
fn fast_math_rearranges_only_what_is_loose() {
    let text = "
        fn main(x: 1, y: 1) -> (3) {
            %2 = mul %0, %1 loose; %3 = add %2, 1 loose; %4 = add %3, 2 loose
            %5 = mul %0, 0 loose; %6 = mul %1, 3 loose; %7 = mul %6, 5 loose; %8 = add %7, %5 loose
            %9 = fma %0, 7, 0; %10 = add %9, %1 loose; return %4, %8, %10
        }";
    check_with(
        FAST,
        Pass::FastMath,
        text,
        expect![[r#"
        b0:
            %2 = fma %0, %1, 3.0
            %3 = mul %1, 15.0
            %4 = mul %0, 7.0
            %5 = add %1, %4
            return %2, %3, %5
    "#]],
    );
}

#[test]
fn sink_merges_what_only_the_arms_read() {
    let arm = |x: u32, at: u32| {
        let (second, third, fourth) = (at + 1, at + 2, at + 3);
        format!(
            "%{at} = fma %{x}, 2, 3; %{second} = mul %{at}, %{at}; %{third} = fma %{second}, %{at}, 4
            %{fourth} = max %{third}, %2"
        )
    };
    let main = |results: &str| {
        let (then, otherwise) = (arm(0, 3), arm(1, 7));
        format!(
            "fn main(v: 3) -> (2) {{; {then}; {otherwise}; %11 = select %6, %10, %2; {results}; }}"
        )
    };
    check(
        Pass::Sink,
        &main("%12 = select %4, %8, %2; return %11, %12"),
        expect![[r#"
            b0:
                %3 = select %0, %1, %2
                %4 = fma %3, 2.0, 3.0
                %5 = mul %4, %4
                %6 = fma %4, %5, 4.0
                %7 = max %2, %6
                return %7, %5
        "#]],
    );
    check(
        Pass::Sink,
        &main("return %11, %5"),
        expect![[r#"
        b0:
            %3 = fma %0, 2.0, 3.0
            %4 = mul %3, %3
            %5 = fma %3, %4, 4.0
            %6 = max %2, %5
            %7 = fma %1, 2.0, 3.0
            %8 = mul %7, %7
            %9 = fma %7, %8, 4.0
            %10 = max %2, %9
            %11 = select %6, %10, %2
            return %11, %5
    "#]],
    );
}

#[test]
fn fuse_folds_negations_and_lets_selects_absorb() {
    let text = "
        fn main(x: 1, y: 1, z: 1) -> (3) {
            %3 = neg %0; %4 = fma %3, 3, %1
            %5 = fma %0, %1, 2; %6 = select %5, %2, %1
            %7 = abs %1; %8 = sub 4, %7; return %4, %6, %8
        }";
    check(
        Pass::Fuse,
        text,
        expect![[r#"
        b0:
            %3 = fma %0, -3.0, %1
            %4 = fmag %0, %1, 2.0, %2, %1
            %5 = add %1, 4.0
            %6 = fmag %1, -1.0, 4.0, %5, %1
            return %3, %4, %6
    "#]],
    );
}

#[test]
fn dce_keeps_guards_and_fallbacks() {
    let text = "
        fn main(x: 1) -> (1) {
            %1 = mul %0, 3; %2 = add %0, 5; %3 = mul %0, 7; %4 = fmag %0, %0, 1, %1, %3; return %4
        }";
    check_with(
        crate::UNOPTIMIZED,
        Pass::Dce,
        text,
        expect![[r#"
        b0:
            %1 = mul %0, 3.0
            %2 = mul %0, 7.0
            %3 = fmag %0, %0, 1.0, %1, %2
            return %3
    "#]],
    );
}

#[test]
fn legalize_loads_what_no_slot_holds() {
    let text = "
        fn main(x: 1) -> (2) {
            %1 = fma 0.1, 0.3, %0; %2 = add %0, inf; return %1, %2
        }";
    check(
        Pass::Legalize,
        text,
        expect![[r#"
        b0:
            %1 = copy 0.1
            %2 = fma %1, 0.3, %0
            %3 = copy 3.4028235e38
            %4 = mul %3, 2.0
            %5 = add %0, %4
            return %2, %5
    "#]],
    );
}

const FOUR_SQUARES: &str = "
    fn main(x: 1) -> (1) {
        %1 = fma %0, %0, 1; %2 = fma %0, %0, 2; %3 = fma %0, %0, 3; %4 = fma %0, %0, 4
        %5 = mul %1, %2; %6 = mul %5, %3; %7 = mul %6, %4; %8 = fma %7, %1, %0; return %8
    }";

#[test]
fn schedule_uses_values_up_early() {
    check(
        Pass::Schedule,
        FOUR_SQUARES,
        expect![[r#"
        b0:
            %1 = fma %0, %0, 1.0
            %2 = fma %0, %0, 2.0
            %3 = mul %1, %2
            %4 = fma %0, %0, 3.0
            %5 = mul %4, %3
            %6 = fma %0, %0, 4.0
            %7 = mul %6, %5
            %8 = fma %1, %7, %0
            return %8
    "#]],
    );
}

#[test]
fn recompute_makes_a_value_again() {
    check_with(
        STRICT.with_max_registers(Some(3)),
        Pass::Recompute,
        FOUR_SQUARES,
        expect![[r#"
        b0:
            %1 = fma %0, %0, 1.0
            %2 = fma %0, %0, 2.0
            %3 = mul %1, %2
            %4 = fma %0, %0, 3.0
            %5 = mul %4, %3
            %6 = fma %0, %0, 4.0
            %7 = mul %6, %5
            %8 = fma %0, %0, 1.0
            %9 = fma %8, %7, %0
            return %9
    "#]],
    );
}

#[test]
fn orient_overwrites_the_operand_that_dies_or_is_in_place() {
    let text = "
        fn main(x: 1, y: 1, z: 1) -> (1) {
            %3 = min %1, %2; %4 = add %3, %1; %5 = max %4, %0; return %5
        }";
    check(
        Pass::Orient,
        text,
        expect![[r#"
        b0:
            %3 = sub %2, %1
            %4 = select %1, %2, %3
            %5 = add %1, %4
            %6 = sub %5, %0
            %7 = select %5, %0, %6
            return %7
    "#]],
    );
}

#[test]
fn allocate_breaks_a_cycle_with_one_temporary() {
    check(
        Pass::Allocate,
        "fn main(x: 3) -> (3) {; return %1, %2, %0; }",
        expect![[r#"
        .def main, 3, 3
        .param x, 3
        .result 3
        %r3 = fmag %r0, 1.0, 0.0, 1.0
        %r0 = fmag %r1, 1.0, 0.0, 1.0
        %r1 = fmag %r2, 1.0, 0.0, 1.0
        %r2 = fmag %r3, 1.0, 0.0, 1.0
    "#]],
    );
}

#[test]
fn allocate_uses_registers_that_are_still_zero() {
    let text = "
        fn main(x: 1, y: 1) -> (3) {
            %2 = fmag %0, %1, 1, 0, %1; %3 = fmag %2, 2, 0, %0, %2; return %3, 5, 0
        }";
    check(
        Pass::Allocate,
        text,
        expect![[r#"
        .def main, 2, 3
        .param x, 1
        .param y, 1
        .result 3
        %r3 = fmag %r0, %r1, 1.0, %r1
        %r0 = fmag %r3, 2.0, 0.0, %r3
        %r1 = fmag %r2, 0.0, 5.0, 1.0
    "#]],
    );
}
