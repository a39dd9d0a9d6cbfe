//! What a shell line does, where its parse shows all of that.

use brush_parser::{
    ParserOptions, Token,
    ast::{
        AndOr, Command, CommandPrefixOrSuffixItem as Item, CompoundListItem, IoFileRedirectKind as Kind,
        IoFileRedirectTarget as Target, IoRedirect, SeparatorOperator, SimpleCommand,
    },
    word::{self, WordPiece, WordPieceWithSource},
};

/// A longer line is left to a person.
const MAX_BYTES: usize = 8 << 10;
/// The parser takes very long over deep nesting, and nothing that nests is understood anyway.
const NESTING: [&str; 4] = ["$(", "${", "$[", "`"];
const OPERATORS: [&str; 11] = ["&&", "||", "|", ";", "\n", ">", ">>", "<", ">&", "&>", "&>>"];
const KEYWORDS: [&str; 11] =
    ["{", "[[", "!", "if", "for", "while", "until", "case", "select", "function", "coproc"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    /// Its words as the program gets them, after any variables that are set for it.
    Command(Vec<String>),
    Read(String),
    Write(String),
}

/// None unless the line is simple commands of literal words, joined by `&&`, `||`, `;` and `|`.
pub fn parts(line: &str) -> Option<Vec<Part>> {
    let is_odd = |c: char| c.is_control() && c != '\n' && c != '\t';
    if line.len() > MAX_BYTES || line.contains(is_odd) {
        return None;
    }
    let joined = line.replace("\\\n", "");
    if NESTING.iter().any(|start| joined.contains(start)) || joined.contains("<<") && may_have_document(line)
    {
        return None;
    }
    let tokens = brush_parser::tokenize_str(line).ok()?;
    let mut opens_command = true;
    for token in &tokens {
        match token {
            Token::Operator(operator, _) if !OPERATORS.contains(&operator.as_str()) => return None,
            Token::Word(word, _) if opens_command && KEYWORDS.contains(&word.as_str()) => return None,
            // Before the parser, which takes exponential time over `a[a[a[`.
            Token::Word(word, _) if literal(word).is_none() => return None,
            _ => opens_command = matches!(token, Token::Operator(..)) || token.to_str() == "time",
        }
    }
    // The parser panics on the number of a file descriptor that overflows.
    let overflows = |pair: &[Token]| {
        let (word, next) = (pair[0].to_str(), pair[1].to_str());
        next.starts_with(['<', '>'])
            && word.bytes().all(|it| it.is_ascii_digit())
            && word.parse::<i32>().is_err()
    };
    if tokens.windows(2).any(overflows) {
        return None;
    }
    let mut parts = Vec::new();
    let program = brush_parser::parse_tokens(&tokens, &ParserOptions::default()).ok()?;
    for CompoundListItem(list, separator) in program.complete_commands.iter().flat_map(|list| &list.0) {
        let rest = list.additional.iter().map(|(AndOr::And(pipeline) | AndOr::Or(pipeline))| pipeline);
        for pipeline in std::iter::once(&list.first).chain(rest) {
            for command in &pipeline.seq {
                let (Command::Simple(command), SeparatorOperator::Sequence) = (command, separator) else {
                    return None;
                };
                add(command, &mut parts)?;
            }
        }
    }
    Some(parts).filter(|parts| !parts.is_empty())
}

/// The tokenizer never ends on some here-documents, so it is asked with each `<` as a `>`, which quotes and nests alike.
fn may_have_document(line: &str) -> bool {
    let is_doubled = |token: &Token| matches!(token, Token::Operator(operator, _) if operator.contains(">>"));
    brush_parser::tokenize_str(&line.replace('<', ">")).map_or(true, |it| it.iter().any(is_doubled))
}

fn add(command: &SimpleCommand, parts: &mut Vec<Part>) -> Option<()> {
    // Without a program, a variable is set for all that follows.
    let name = Item::Word(command.word_or_name.clone()?);
    let (before, after) =
        (command.prefix.iter().flat_map(|it| &it.0), command.suffix.iter().flat_map(|it| &it.0));
    let (mut words, mut files) = (Vec::new(), Vec::new());
    for item in before.chain([&name]).chain(after) {
        match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => words.push(literal(&word.value)?),
            Item::IoRedirect(redirect) => files.extend(redirected(redirect)?),
            Item::ProcessSubstitution(..) => return None,
        }
    }
    parts.push(Part::Command(words));
    parts.extend(files);
    Some(())
}

/// The inner none is a redirect that touches no file.
fn redirected(redirect: &IoRedirect) -> Option<Option<Part>> {
    let (part, file): (fn(String) -> Part, _) = match redirect {
        IoRedirect::File(_, Kind::Read, Target::Filename(file)) => (Part::Read, file),
        IoRedirect::File(_, Kind::Write | Kind::Append, Target::Filename(file))
        | IoRedirect::OutputAndError(file, _) => (Part::Write, file),
        IoRedirect::File(_, Kind::DuplicateOutput, Target::Duplicate(to)) => {
            return ["1", "2"].contains(&to.value.as_str()).then_some(None);
        }
        _ => return None,
    };
    Some(Some(literal(&file.value)?).filter(|file| file != "/dev/null").map(part))
}

/// None if bash or zsh would expand any of it.
fn literal(word: &str) -> Option<String> {
    if word.starts_with(['=', '~', '^']) || word.contains("=~") || word.contains(":~") {
        return None;
    }
    text(&word::parse(word, &ParserOptions::default()).ok()?, false)
}

fn text(pieces: &[WordPieceWithSource], quoted: bool) -> Option<String> {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,@+%~^".contains(c);
    let piece_text = |(at, piece): (usize, &WordPieceWithSource)| match &piece.piece {
        WordPiece::Text(text) if quoted => {
            let before_last_dollar = text.strip_suffix('$').filter(|_| at + 1 == pieces.len());
            (!before_last_dollar.unwrap_or(text).contains('$')).then(|| text.clone())
        }
        WordPiece::Text(text) => text.chars().all(is_plain).then(|| text.clone()),
        WordPiece::SingleQuotedText(text) => Some(text.clone()),
        WordPiece::EscapeSequence(escape) => {
            escape.strip_prefix('\\').filter(|it| *it != "\n").map(str::to_owned)
        }
        WordPiece::DoubleQuotedSequence(inner) => text(inner, true),
        _ => None,
    };
    pieces.iter().enumerate().map(piece_text).collect()
}
