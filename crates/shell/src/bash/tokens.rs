//! Splits a script into operators, keywords and numbered stand-ins for its words.

use brush_parser::Token;

use super::word;
use crate::{
    Gap, MAX_COMMANDS, MAX_NESTING,
    syntax::{Cursor, Part, Word, as_bare, bare},
};

pub const STAND_IN: char = '%';
/// The grammar may read the body of a `case` twice, so each one counts as this many levels.
const CASE_LEVELS: usize = 5;
/// Longest first.
const OPERATORS: &str = "&>> ;;& <<< <<- && || ;; ;& |& &> >> >| >& <& <> << ; & | < > ( ) \n";

#[derive(Default)]
struct Tokens {
    tokens: Vec<Token>,
    words: Vec<Word>,
    /// The keyword or bracket that closes each open construct, and how many levels that counts as.
    open: Vec<(&'static str, usize)>,
    /// Those whose text starts on the next line.
    here_documents: Vec<HereDocument>,
    is_past_command_start: bool,
    commands: usize,
}

struct HereDocument {
    word: usize,
    end: String,
    expands: bool,
    strips_tabs: bool,
}

pub fn read(cursor: &mut Cursor, is_enclosed: bool) -> Result<(Vec<Token>, Vec<Word>), Gap> {
    let mut read = Tokens::default();
    loop {
        skip_blanks(cursor);
        let has_ended = if is_enclosed { read.open.is_empty() && cursor.eat(")") } else { cursor.rest.is_empty() };
        if has_ended {
            return if read.open.is_empty() { Ok((read.tokens, read.words)) } else { Err(Gap::Syntax) };
        }
        read.next(cursor)?;
        // The walk would refuse it too, but only after the grammar had spent its time.
        if read.commands > MAX_COMMANDS {
            return Err(Gap::TooMuch);
        }
    }
}

pub fn skip_blanks(cursor: &mut Cursor) {
    while !cursor.take_while(|c| matches!(c, ' ' | '\t')).is_empty() || cursor.eat("\\\n") {}
    if cursor.rest.starts_with('#') {
        cursor.take_while(|c| c != '\n');
    }
}

impl Tokens {
    fn next(&mut self, cursor: &mut Cursor) -> Result<(), Gap> {
        let follows_for = self.back(1) == "for";
        if (follows_for || !self.is_past_command_start) && word::starts_arithmetic(cursor.rest) {
            self.word(bare(":"));
            if follows_for {
                self.keyword("in");
            }
            self.word(vec![word::arithmetic(cursor)?]);
            if follows_for && !cursor.rest.trim_start_matches(' ').starts_with([';', '\n']) {
                self.operator(";", cursor)?;
            }
            return Ok(());
        }
        if cursor.peek().is_none_or(word::ends_word) && !word::starts_process(cursor.rest) {
            let operator = OPERATORS.split(' ').find(|operator| cursor.eat(operator));
            return self.operator(operator.ok_or(Gap::Syntax)?, cursor);
        }
        let word = word::read(cursor)?;
        match as_bare(&word) {
            Some(fd @ ("0" | "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9"))
                if cursor.rest.starts_with(['<', '>']) =>
            {
                self.keyword(fd);
            }
            Some("in") if matches!(self.back(2), "for" | "case") => self.keyword("in"),
            Some("esac") if self.back(1) == "in" => self.command_start("esac", cursor)?,
            Some("{") if self.back(2) == "function" => self.command_start("{", cursor)?,
            Some(text) if !self.is_past_command_start => self.command_start(text, cursor)?,
            _ => self.word(word),
        }
        Ok(())
    }

    fn command_start(&mut self, text: &str, cursor: &mut Cursor) -> Result<(), Gap> {
        match text {
            "[[" => return self.condition(cursor),
            "coproc" | "!" => return Ok(()),
            "time" if cursor.rest.trim_start().starts_with(['(', '{']) => return Ok(()),
            "{" => self.open("}", cursor)?,
            "if" => self.open("fi", cursor)?,
            "case" => self.open("esac", cursor)?,
            "for" | "select" | "while" | "until" => self.open("done", cursor)?,
            "}" | "fi" | "esac" | "done" => self.close(text, cursor),
            "then" | "elif" | "else" | "do" | "function" => {}
            _ => {
                self.word(bare(text));
                return Ok(());
            }
        }
        self.keyword(if text == "select" { "for" } else { text });
        self.is_past_command_start = matches!(text, "for" | "select" | "case" | "function");
        Ok(())
    }

    /// `[[ … ]]` becomes a plain `test`, since all that matters is its words.
    fn condition(&mut self, cursor: &mut Cursor) -> Result<(), Gap> {
        self.word(bare("test"));
        loop {
            cursor.take_while(word::ends_word);
            let word = word::read(cursor)?;
            match as_bare(&word) {
                Some("]]") => return Ok(()),
                _ if word.is_empty() => return Err(Gap::Syntax),
                _ => self.word(word),
            }
        }
    }

    fn operator(&mut self, operator: &str, cursor: &mut Cursor) -> Result<(), Gap> {
        match operator {
            "<<" | "<<-" => return self.here_document(operator == "<<-", cursor),
            "\n" => self.read_here_documents(cursor)?,
            "(" => {
                // The grammar would take two subshells for arithmetic.
                if self.back(1) == "(" {
                    self.tokens.push(Token::Operator("\n".to_owned(), Default::default()));
                }
                self.open(")", cursor)?;
            }
            ")" => self.close(")", cursor),
            _ => {}
        }
        self.tokens.push(Token::Operator(operator.to_owned(), Default::default()));
        self.is_past_command_start = operator.contains(['<', '>']);
        Ok(())
    }

    fn here_document(&mut self, strips_tabs: bool, cursor: &mut Cursor) -> Result<(), Gap> {
        skip_blanks(cursor);
        let (mut end, mut expands) = (String::new(), true);
        for part in word::read(cursor)? {
            expands &= matches!(part, Part::Bare(_));
            let (Part::Bare(text) | Part::Quoted(text)) = part else { return Err(Gap::Syntax) };
            end += &text;
        }
        self.here_documents.push(HereDocument { word: self.words.len(), end, expands, strips_tabs });
        self.operator("<<<", cursor)?;
        self.word(Word::new());
        Ok(())
    }

    fn read_here_documents(&mut self, cursor: &mut Cursor) -> Result<(), Gap> {
        for document in self.here_documents.drain(..) {
            let mut text = String::new();
            while !cursor.rest.is_empty() {
                if document.strips_tabs {
                    cursor.take_while(|c| c == '\t');
                }
                // Inside a substitution, Bash also accepts `EOF)`.
                let after = cursor.rest.strip_prefix(&document.end);
                if let Some(after) = after.filter(|after| after.is_empty() || after.starts_with(['\n', ')'])) {
                    cursor.rest = after.strip_prefix('\n').unwrap_or(after);
                    break;
                }
                text.extend([cursor.take_while(|c| c != '\n'), "\n"]);
                cursor.eat("\n");
            }
            // A here-string, which this becomes, gets its last newline back.
            text.pop();
            self.words[document.word] = match document.expands {
                true => word::here_document(&mut Cursor { rest: &text, depth: cursor.depth })?,
                false => vec![Part::Quoted(text)],
            };
        }
        Ok(())
    }

    fn open(&mut self, closer: &'static str, cursor: &mut Cursor) -> Result<(), Gap> {
        let levels = if closer == "esac" { CASE_LEVELS } else { 1 };
        self.open.push((closer, levels));
        cursor.depth += levels;
        if cursor.depth > MAX_NESTING { Err(Gap::TooDeep) } else { Ok(()) }
    }

    /// The `)` after a pattern of a `case` closes nothing.
    fn close(&mut self, closer: &str, cursor: &mut Cursor) {
        if let Some((_, levels)) = self.open.pop_if(|(expected, _)| *expected == closer) {
            cursor.depth -= levels;
        }
    }

    fn back(&self, count: usize) -> &str {
        self.tokens.len().checked_sub(count).map_or("", |index| self.tokens[index].to_str())
    }

    fn keyword(&mut self, text: &str) {
        self.tokens.push(Token::Word(text.to_owned(), Default::default()));
    }

    fn word(&mut self, word: Word) {
        self.keyword(&format!("{STAND_IN}{}", self.words.len()));
        self.words.push(word);
        self.commands += usize::from(!self.is_past_command_start);
        self.is_past_command_start = true;
    }
}
