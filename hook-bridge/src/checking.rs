//! Test runs, and the built-in checks.

use checks::{Moment, Report};
use claude::{Action, Hook, ToolCall, ToolResult};
use config::Settings;
use journal::{Call, Event, What};
use test_output::Exit;

use crate::run::Run;

impl Run<'_> {
    pub fn check(&mut self) {
        let moment = match &self.payload.hook {
            Hook::SessionStart { .. } => Moment::SessionStart,
            Hook::Prompt { .. } => Moment::TurnStart,
            Hook::AfterTool { call, result } => match call.action() {
                Action::Shell { command, .. } => {
                    self.notice_test_run(call, command, result);
                    Moment::AfterShell { command }
                }
                action if action.written_path().is_some() && result.error.is_none() => {
                    Moment::AfterEdit { call, original: result.original_file() }
                }
                _ => return,
            },
            _ => return,
        };
        self.run_checks(moment);
    }

    /// The end is recorded after the checks, whose results belong to the turn and may keep it going.
    pub fn end_turn(&mut self, continued: bool, subagents_running: bool) {
        let sent_back = self.run_checks(Moment::TurnEnd { continued, subagents_running });
        let mut events = self.events();
        for event in &mut events {
            if let What::Turn(end) = &mut event.what {
                end.sent_back = sent_back;
            }
        }
        self.out.record(&events);
    }

    fn notice_test_run(&mut self, call: &ToolCall, command: &str, result: &ToolResult) {
        let Some(ended) = test_output::may_run_tests(command).then(|| result.of_shell()).flatten() else { return };
        let exit = ended.exit_code.map_or(Exit::Unknown, Exit::Code);
        let settings = self.settings();
        let observed = self.with_context(&settings, "reading test output", |context| {
            let run = test_output::Run {
                command,
                output: &ended.output,
                exit,
                cwd: context.cwd,
                checkout: &context.project.checkout,
            };
            checks::observe(context, &run, result.duration_ms)
        });
        if let Some(run) = observed.flatten() {
            self.out
                .record(&[Event { key: call.id.as_deref().map(Call::test_key), ..self.out.event(What::Test(run)) }]);
        }
    }

    /// Says whether the agent was sent back.
    fn run_checks(&mut self, moment: Moment) -> bool {
        let settings = self.settings();
        let report = self.with_context(&settings, "running the checks", |context| checks::run(moment, context));
        let Report { events, send_back, context, tell_person } = report.unwrap_or_default();
        if !events.is_empty() {
            self.out.record(&events.into_iter().map(|what| self.out.event(what)).collect::<Vec<_>>());
        }
        let reply = &mut self.out.reply;
        send_back.iter().for_each(|reason| reply.send_back(reason));
        context.iter().for_each(|context| reply.add_context(context));
        tell_person.iter().for_each(|message| reply.tell_person(message));
        send_back.is_some()
    }

    fn with_context<T>(
        &mut self,
        settings: &Settings,
        stage: &str,
        work: impl FnOnce(&checks::Context) -> T,
    ) -> Option<T> {
        let (claude, project, cwd) = (&self.claude, &self.project, &self.cwd);
        let session = self.payload.session.as_deref().unwrap_or_default();
        self.out
            .surviving(stage, |out| work(&checks::Context { dirs: &out.dirs, claude, project, cwd, settings, session }))
    }
}
