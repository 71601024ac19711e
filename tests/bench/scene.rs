//! What every group starts from: a project, and a session in it.

use std::process::Command;

use serde_json::{Value, json};
use testbed::{Call, Folder, Sandbox, Session};

use crate::race::Runner;

pub struct Scene {
    pub session: Session,
    pub project: Folder,
    pub sandbox: Sandbox,
}

impl Scene {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let project = sandbox.project("shop");
        project.write("src/cart.py", "def total(prices):\n    return sum(prices) + 1\n");
        let mut session = Session::new(&project);
        session.start().success();
        session.prompt("Fix the cart.").success();
        Self { session, project, sandbox }
    }

    pub fn bridge(&self, payload: &Value) -> Runner {
        Runner::new(self.session.bridge_command(), payload)
    }

    /// Another program, with the bridge's environment. A full path spares it a search that the bridge is spared.
    pub fn command(&self, program: &str) -> Command {
        let mut command = self.project.command(which::which(program).expect("a program to compare with is missing"));
        command.envs(self.session.bridge_command().get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }

    pub fn before(&self, call: &Call) -> Value {
        self.session.call_payload("PreToolUse", call, json!({}))
    }

    pub fn everyday_calls(&self) -> Vec<(String, Value)> {
        let commands = [
            "git status",
            "cargo test --workspace 2>&1 | tail -20",
            "cd src && grep -rn 'def total' . | head",
            "git add -A && git commit -m \"Fix the cart total\"",
        ];
        let cart = self.project.join("src/cart.py");
        let files = [
            Call::read(&cart),
            Call::edit(&cart, " + 1", ""),
            Call::write(self.project.join("src/tax.py"), &source_code(2_000)),
        ];
        let commands = commands.map(|command| (format!("`{command}`"), self.before(&Call::bash(command))));
        commands.into_iter().chain(files.map(|call| (call.tool.clone(), self.before(&call)))).collect()
    }

    pub fn large_calls(&self) -> Vec<(String, Value)> {
        let write = |bytes| Call::write(self.project.join("src/rates.py"), &source_code(bytes));
        let script = (0..4_000).map(|step| format!("echo 'step {step:04}' >> log\n")).collect::<String>();
        let calls = [
            ("Write, 1 MB", write(1_000_000)),
            ("Write, 10 MB", write(10_000_000)),
            (
                "Bash, a 100 KB here-document",
                Call::bash(&format!("cat > rates.py <<'EOF'\n{}EOF", source_code(100_000))),
            ),
            ("Bash, 100 KB of commands", Call::bash(&script)),
        ];
        calls.into_iter().map(|(case, call)| (case.to_owned(), self.before(&call))).collect()
    }
}

fn source_code(bytes: usize) -> String {
    let function = |n: usize| format!("def rate_{n:06}(key):\n    return RATES[key] * 1.25\n");
    (0..bytes / function(0).len()).map(function).collect()
}
