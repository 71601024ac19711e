//! Goes through a script as its shell would, keeping track of the folder, variables and what flows through pipes.

mod expand;
mod files;
mod streams;

use std::{collections::BTreeMap, rc::Rc};

use expand::BREAK;
pub use streams::Stream;

use crate::{
    Analysis, Command, Effect, Exposure, Gap, MAX_COMMANDS, MAX_LINE_BYTES, MAX_NESTING, Operator, Start, bash,
    options::is_among,
    path, powershell, programs,
    syntax::{Dialect, Node, Part, Word},
};

/// Work is counted in bytes of text handled, and not in time, so that a busy machine changes nothing.
const COMMAND_COST: usize = 2_000;
const STEP_COST: usize = 50;

/// What a subshell cannot change for its parent.
#[derive(Clone, Default)]
pub struct Scope {
    pub cwd: String,
    /// Where `popd` goes.
    pub pushed: Vec<Rc<str>>,
    variables: BTreeMap<Rc<str>, Rc<str>>,
}

pub struct Walker {
    pub scope: Scope,
    pub dialect: Dialect,
    pub home: String,
    /// The files that the line has read variables from.
    pub loaded: Vec<String>,
    /// The files whose existence the line has tested.
    pub tested: std::collections::BTreeSet<String>,
    analysis: Analysis,
    functions: BTreeMap<String, Rc<Node>>,
    /// What the line has put in files.
    written: BTreeMap<String, Stream>,
    /// The command that is running.
    current: Option<usize>,
    /// The last command that downloaded something.
    downloader: Option<usize>,
    /// Where the effects of the commands that feed the current one start.
    pipeline_start: Option<usize>,
    piped: bool,
    depth: usize,
    budget: usize,
}

pub fn analyse(line: &str, dialect: Dialect, start: Start) -> Analysis {
    let mut walker = Walker {
        scope: Scope { cwd: path::from_native(start.cwd), ..Scope::default() },
        dialect,
        home: path::from_native(start.home),
        loaded: Vec::new(),
        tested: Default::default(),
        analysis: Analysis::default(),
        functions: BTreeMap::new(),
        written: BTreeMap::new(),
        current: None,
        downloader: None,
        pipeline_start: None,
        piped: false,
        depth: 0,
        budget: MAX_COMMANDS * (COMMAND_COST + 20 * STEP_COST),
    };
    start.variables.iter().for_each(|(name, value)| walker.set(name, value));
    walker.script(line, dialect, &Stream::unknown());
    walker.analysis
}

impl Walker {
    /// Runs text as commands, in the current scope.
    pub fn script(&mut self, text: &str, dialect: Dialect, stdin: &Stream) -> Stream {
        self.run_if_download(text);
        let parsed = match dialect {
            _ if text.len() > MAX_LINE_BYTES => Err(Gap::TooLong),
            _ if !self.spend(text.len()) => Err(Gap::TooMuch),
            Dialect::Bash => bash::parse(&text.replace("\r\n", "\n"), 0),
            Dialect::PowerShell => powershell::parse(text),
        };
        self.mark_wrapper();
        let outer = std::mem::replace(&mut self.dialect, dialect);
        let output = parsed.map(|node| self.node(&node, stdin)).unwrap_or_else(|gap| self.give_up(gap));
        self.dialect = outer;
        output
    }

    /// Runs a command on behalf of the current one.
    pub fn wrapped(&mut self, argv: &[String], stdin: &Stream) -> Stream {
        if !argv.is_empty() {
            self.mark_wrapper();
        }
        let outer = self.current;
        let output = self.deeper(|walker| walker.command(argv, stdin));
        self.current = outer;
        output
    }

    pub fn subshell(&mut self, run: impl FnOnce(&mut Self) -> Stream) -> Stream {
        if !self.spend(self.scope.cwd.len() + STEP_COST * (self.scope.variables.len() + self.scope.pushed.len())) {
            return Stream::default();
        }
        let outer = self.scope.clone();
        let output = run(self);
        self.scope = outer;
        output
    }

    pub fn effect(&mut self, effect: Effect) {
        if self.spend(10 * STEP_COST) {
            self.analysis.effects.push((effect, self.current));
        }
    }

    /// Whether there was that much left.
    pub fn spend(&mut self, cost: usize) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        if self.budget == 0 {
            self.give_up(Gap::TooMuch);
        }
        self.budget > 0
    }

    fn give_up(&mut self, gap: Gap) -> Stream {
        self.analysis.gap.get_or_insert(gap);
        Stream::unknown()
    }

    fn follow_with(&mut self, operator: Operator) -> Stream {
        if let Some(last) = self.analysis.commands.last_mut().filter(|last| last.followed_by == Operator::End) {
            last.followed_by = operator;
        }
        Stream::default()
    }

    fn mark_wrapper(&mut self) {
        if let Some(current) = self.current {
            self.analysis.commands[current].is_wrapper = true;
        }
    }

    /// The parsers limit one script; this limits functions and scripts that run each other.
    fn deeper(&mut self, run: impl FnOnce(&mut Self) -> Stream) -> Stream {
        if self.depth > 4 * MAX_NESTING {
            return self.give_up(Gap::TooDeep);
        }
        self.depth += 1;
        let output = if self.spend(STEP_COST) { run(self) } else { Stream::default() };
        self.depth -= 1;
        if self.spend(output.text.len()) { output } else { Stream::default() }
    }

    fn node(&mut self, node: &Node, stdin: &Stream) -> Stream {
        self.deeper(|walker| match node {
            Node::Simple(words) => walker.simple(words, stdin),
            Node::Assign(name, value) => {
                let value = walker.node(value, stdin).text;
                walker.set(name, &value.trim_end().replace('\n', &BREAK.to_string()));
                Stream::default()
            }
            Node::Sequence(nodes) => walker.each(nodes, |walker, node| walker.node(node, stdin)),
            Node::Operator(operator) => walker.follow_with(*operator),
            Node::Pipeline(stages) => walker.pipeline(stages, stdin),
            Node::Subshell(inner) => walker.subshell(|walker| walker.node(inner, stdin)),
            Node::For(name, items, body) => {
                let mut items = walker.fields(items);
                // A thousand ports or retries are no different from one.
                items.dedup_by(|a, b| a.parse::<u32>().is_ok() && b.parse::<u32>().is_ok());
                walker.each(items, |walker, item| {
                    walker.set(name, &item);
                    walker.node(body, stdin)
                })
            }
            Node::While(round) if stdin.text.is_empty() => walker.node(round, stdin),
            Node::While(round) => walker.each(stdin.text.lines(), |walker, line| walker.node(round, &Stream::of(line))),
            Node::Function(name, body) => {
                walker.functions.insert(name.clone(), Rc::clone(body));
                Stream::default()
            }
            Node::Redirected(inner, redirects) => walker.redirected(inner, redirects, stdin),
        })
    }

    /// The outputs, one after the other.
    pub fn each<T>(&mut self, items: impl IntoIterator<Item = T>, run: impl Fn(&mut Self, T) -> Stream) -> Stream {
        let mut output = Stream::default();
        for item in items {
            if self.spend(1) {
                output.append(run(self, item));
            } else {
                break;
            }
        }
        output
    }

    fn simple(&mut self, words: &[Word], stdin: &Stream) -> Stream {
        if self.dialect == Dialect::PowerShell && self.spend(stdin.text.len()) {
            self.set("_", &stdin.text.trim_end().replace('\n', &BREAK.to_string()));
        }
        let is_bash = self.dialect == Dialect::Bash;
        let (assignments, words) =
            words.split_at(words.iter().take_while(|word| is_bash && expand::assigns(word)).count());
        let assignments: Vec<_> = assignments.iter().map(|word| self.text(word)).collect();
        let mut argv: Vec<String> = Vec::new();
        for word in words {
            let first_effect = self.analysis.effects.len();
            let program = argv.first().map_or("", String::as_str);
            // `export $(cat .env)` is another way to say `source .env`.
            let loads = is_among(program, "export env eval source .") && !expand::assigns(word);
            if is_among(program, "export local declare readonly typeset") && expand::assigns(word) {
                argv.push(self.text(word));
            } else {
                argv.extend(self.fields(std::slice::from_ref(word)));
            }
            if loads && word.iter().all(|part| !matches!(part, Part::Bare(_))) {
                self.redirect_reads(first_effect, &Exposure::Loaded);
            }
        }
        let names = assignments.iter().filter_map(|assignment| assignment.split(['=', '+']).next());
        let before: Vec<_> = names.map(|name| (name, self.scope.variables.get(name).cloned())).collect();
        assignments.iter().for_each(|assignment| self.assign(assignment));
        if argv.is_empty() {
            return stdin.transformed();
        }
        let output = self.command(&argv, stdin);
        if !self.piped
            && is_among(&argv[0], "echo printf")
            && words.iter().flatten().any(|it| self.is_loaded_secret(it))
        {
            for file in std::mem::take(&mut self.loaded) {
                self.read(&file, Exposure::Printed);
            }
        }
        // Assignments before a command last only for that command.
        for (name, value) in before {
            match value {
                Some(value) => self.scope.variables.insert(name.into(), value),
                None => self.scope.variables.remove(name),
            };
        }
        output
    }

    /// `source .env && echo $API_KEY` shows what `cat` would.
    fn is_loaded_secret(&self, part: &Part) -> bool {
        let Part::Variable { name, .. } = part else { return false };
        let last_word = name.rsplit('_').next().unwrap_or(name);
        is_among(last_word, "KEY TOKEN SECRET PASSWORD PASS") && self.variable(name).is_none()
    }

    fn command(&mut self, argv: &[String], stdin: &Stream) -> Stream {
        let size = self.scope.cwd.len() + stdin.text.len() + argv.iter().map(|word| word.len() + 8).sum::<usize>();
        if argv.is_empty() || !self.spend(COMMAND_COST + size) {
            return Stream::default();
        }
        if let Some(body) = self.functions.get(&argv[0]).cloned() {
            self.set_arguments(&argv[1..]);
            return self.node(&body, stdin);
        }
        let index = self.analysis.commands.len();
        let cwd = self.scope.cwd.as_str().into();
        self.analysis.commands.push(Command {
            argv: argv.to_vec(),
            cwd,
            piped: self.piped,
            redirected: false,
            followed_by: Operator::End,
            is_wrapper: false,
        });
        self.current = Some(index);
        let output = match self.dialect {
            Dialect::Bash => programs::run(self, argv, stdin),
            Dialect::PowerShell => powershell::run(self, argv, stdin),
        };
        self.current = Some(index);
        output
    }
}
