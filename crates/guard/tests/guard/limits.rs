//! No command hangs the guard or kills it. A hang shows as a test that never ends.

use claude::{Dialect, ToolCall};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::world::{World, bash};

/// The main thread's stack on Windows, the smallest that the bridge gets.
const STACK_BYTES: usize = 1024 * 1024;
const PIECES: &str = "(¦)¦((¦))¦$(¦$((¦${¦${a:-¦${a[¦{¦}¦{ ¦; }¦{a,¦[¦]¦[[ ¦ ]]¦<(¦>(¦`¦'¦\"¦$'¦\\¦ ¦\n¦\r\n¦;¦;;¦&¦&&¦|¦||¦! ¦#¦<¦>¦2>&1¦\
    99999999999>¦<<¦<<a\n¦<<''¦<<-¦<<<¦a¦é¦\0¦\u{fdd0}¦\u{fdd3}¦\u{fdd4}¦=¦a=(¦a=$a$a;¦$a¦$@¦~¦~9¦*¦**/¦?¦/¦../¦,¦@(¦@'¦-¦--¦%s¦\
    if ¦then ¦fi¦case a in a) ¦esac¦for a in ¦for a in a b;do ¦while ¦do ¦done¦function ¦f(){ f;f; };f;¦coproc ¦time ¦\
    eval ¦sh -c ¦sudo ¦xargs ¦xargs -I¦find ¦-exec ¦-name ¦-o ¦rm -rf ¦cat ¦cd ¦cp ¦echo ¦printf ¦sed -i ¦git ¦python -c ¦\
    open('¦curl ¦.env¦C:\\¦pwsh -c ¦cmd /c ¦iex ¦gci ¦$_¦$a = ";

fn survives(world: &World, line: &str) {
    let judge = || [Dialect::Bash, Dialect::PowerShell].map(|dialect| world.judge(&ToolCall::shell(line, dialect)));
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, judge);
        assert!(thread.expect("a thread").join().is_ok(), "{line:?}");
    });
}

fn soup(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES.split('¦').collect::<Vec<_>>()), 0..most).prop_map(|pieces| pieces.concat())
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(2_000))]
    #[test]
    fn any_mix_of_syntax_gets_an_answer(line in soup(16)) {
        survives(&World::bare(), &line);
    }
}

proptest! {
    #![proptest_config(seeded(200))]
    #[test]
    fn any_syntax_repeated_gets_an_answer(open in soup(4), middle in soup(4), close in soup(3), times in select(&[4, 23, 2_000][..])) {
        survives(&World::bare(), &[open.repeat(times), middle, close.repeat(times)].concat());
    }
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    let nested = |open: &str, close: &str| {
        [open.repeat(shell::MAX_NESTING - 1), "f".to_owned(), close.repeat(shell::MAX_NESTING - 1)].concat()
    };
    for line in [nested("echo \"$(", ")\""), nested("if a; then ", "; fi"), nested("(", " )")] {
        survives(&World::bare(), &format!("f() {{ eval '{line}'; }}; f"));
        World::bare().assert_rules(&[(
            &line.replace("f)", "rm -rf ~)").replace(" f;", " rm -rf ~;").replace("f )", "rm -rf ~ )"),
            "recursive-delete",
        )]);
    }
}

#[test]
fn past_a_limit_only_a_risky_word_is_questioned() {
    let world = World::bare();
    for filler in ["(".repeat(25), "$(".repeat(10_000), "a ".repeat(shell::MAX_LINE_BYTES / 2)] {
        assert_eq!(world.rule_for(&bash(&format!("{filler} git push --force"))), "unchecked");
        assert_eq!(world.rule_for(&bash(&format!("{filler} npm test"))), "pass");
    }
}
