//! Guesses where `--` comments end, for an editor whose tokens have no positions.
//!
//! rust-analyzer expands the macro only for completion and types, so any reading that compiles
//! serves it. Each comment starts out as short as it plausibly can be. Then, for as long as the
//! compiler finds a mistake, the end of a comment before it moves so that the mistake comes later.

use std::collections::HashSet;
use std::ops::Range;

use super::comments::starts_comment;
use super::pieces::Piece;

/// The most tokens by which one move makes a comment longer, and shorter.
const LONGEST_STRIDE: usize = 24;
const LONGEST_RETREAT: usize = 3;

const ALONE_ON_A_LINE: [&str; 5] = ["const", "type", "var", "begin", "else"];

/// The most tokens to compile over all tries, which keeps the editor quick.
const BUDGET: usize = 2_000_000;

/// The tokens from a `--` up to the next one. Code, if there is any, follows the comment.
#[derive(Clone)]
struct Stretch {
    tokens: Range<usize>,
    code: usize,
}

struct Search<'a, F> {
    pieces: &'a [Piece],
    /// Gives the positions among some pieces of the mistakes in them.
    mistakes: F,
    budget: usize,
}

/// The pieces that are likely to be code. If they cannot be made to compile, as while a line is
/// being typed, they are cut short before the mistake, so that the earlier types are still known.
pub(super) fn code(mut pieces: Vec<Piece>, mistakes: impl Fn(&[&Piece]) -> Vec<usize>) -> Vec<Piece> {
    let mut stretches = stretches(&pieces);
    for stretch in stretches.iter().filter(|stretch| stretch.tokens.start > 0) {
        pieces[stretch.tokens.start - 1].is_joint = false;
    }
    let mut search = Search { pieces: &pieces, mistakes, budget: BUDGET };
    let mut mistake = search.attempt(&stretches).into_iter().min();
    while let Some(better) = mistake.and_then(|mistake| search.improve(&stretches, mistake)) {
        (stretches, mistake) = better;
    }
    let kept =
        kept(pieces.len(), &stretches).into_iter().take_while(|&at| mistake.is_none_or(|end| at < end));
    let code = kept.map(|at| pieces[at].clone()).collect();
    if mistake.is_none() { code } else { search.sound_beginning(code) }
}

fn stretches(pieces: &[Piece]) -> Vec<Stretch> {
    let starts =
        (1..pieces.len()).filter(|&at| starts_comment(&pieces[at - 1], &pieces[at])).map(|at| at - 1);
    let starts: Vec<usize> = starts.chain([pieces.len()]).collect();
    let beside_code = pieces.windows(2).filter(|pair| pair.iter().any(is_code)).flatten();
    let names = beside_code.map(|piece| &*piece.text).filter(|text| text.starts_with(char::is_alphabetic));
    let names: HashSet<&str> = names.chain(ALONE_ON_A_LINE).collect();
    let stretch = |ends: &[usize]| {
        let (start, end) = ((ends[0] + 2).min(ends[1]), ends[1]);
        // What reads as prose may still end in a short line, such as one member of an enum.
        let short_line = match &pieces[start..end] {
            [.., _, name, comma] if comma.text == "," && names.contains(&*name.text) => 2,
            [.., name] if names.contains(&*name.text) => 1,
            _ => 0,
        };
        Stretch { tokens: ends[0]..end, code: code_from(pieces, start, end).min(end - short_line) }
    };
    starts.windows(2).map(stretch).collect()
}

/// Whether it is a token that prose seldom has.
fn is_code(piece: &Piece) -> bool {
    piece.text.starts_with([';', ':', '=', '&', '|', '{', '}', '[', '"'])
}

/// Where code may begin among `start..end`: at once, unless all of that reads as prose.
fn code_from(pieces: &[Piece], start: usize, end: usize) -> usize {
    if pieces[start..end].iter().any(is_code) { start } else { end }
}

/// The positions of the pieces that are in no comment.
fn kept(pieces: usize, stretches: &[Stretch]) -> Vec<usize> {
    let first = stretches.first().map_or(pieces, |stretch| stretch.tokens.start);
    (0..first).chain(stretches.iter().flat_map(|stretch| stretch.code..stretch.tokens.end)).collect()
}

impl<F: Fn(&[&Piece]) -> Vec<usize>> Search<'_, F> {
    /// The positions of the mistakes among all the pieces.
    fn attempt(&mut self, stretches: &[Stretch]) -> Vec<usize> {
        let kept = kept(self.pieces.len(), stretches);
        self.budget = self.budget.saturating_sub(kept.len() + 1);
        let mistakes = (self.mistakes)(&Vec::from_iter(kept.iter().map(|&at| &self.pieces[at])));
        mistakes.into_iter().map(|mistake| kept.get(mistake).copied().unwrap_or(self.pieces.len())).collect()
    }

    /// Of the likeliest moves that put off a mistake, makes the one that puts it off furthest, and
    /// gives the first mistake that is left.
    fn improve(&mut self, stretches: &[Stretch], mistake: usize) -> Option<(Vec<Stretch>, Option<usize>)> {
        let (mut best, mut furthest) = (None, mistake);
        for equals in self.moves(stretches, mistake).chunk_by(|one, other| one.0 == other.0) {
            if best.is_some() || self.budget == 0 {
                break;
            }
            for &(_, comment, code) in equals {
                let mut moved = stretches.to_vec();
                moved[comment].code = code;
                let mistakes = self.attempt(&moved).into_iter();
                // Mending a construct's syntax can bring to light an earlier mistake within it.
                let Stretch { tokens, code: before } = &stretches[comment];
                let own = mistakes.clone().filter(|at| code < *before || *at >= tokens.start);
                let next = own.min().unwrap_or(usize::MAX);
                if next > furthest {
                    (best, furthest) = (Some((moved, mistakes.min())), next);
                }
            }
        }
        best
    }

    /// Moves, the likeliest first: a rank, a comment, and where the code after it would begin.
    fn moves(&self, stretches: &[Stretch], mistake: usize) -> Vec<(usize, usize, usize)> {
        let offender = self.pieces.get(mistake).map(|piece| &piece.text);
        let before = stretches.iter().enumerate().filter(|(_, stretch)| stretch.tokens.start <= mistake);
        let mut moves = Vec::new();
        // How many stretches with code lie between a comment and the mistake, and whether a `;` does.
        let (mut distance, mut is_far) = (0, false);
        for (comment, Stretch { tokens, code }) in before.rev() {
            is_far |=
                self.pieces[*code..mistake.clamp(*code, tokens.end)].iter().any(|piece| piece.text == ";");
            for retreat in (1..=LONGEST_RETREAT).filter(|retreat| tokens.start + 2 + retreat <= *code) {
                // A name that is unknown here may have been declared at the end of any comment.
                if is_far && Some(&self.pieces[code - retreat].text) == offender {
                    moves.push((0, comment, code - retreat));
                } else if distance < 3 {
                    moves.push((3 * retreat + distance, comment, code - retreat));
                }
            }
            for stride in (1..=LONGEST_STRIDE).filter(|stride| !is_far && code + stride <= tokens.end) {
                let end = code_from(self.pieces, code + stride, tokens.end);
                // A stray word before a comment is as likely as a wrong guess after it.
                moves.push((
                    if end == code + 1 && end == tokens.end { 1 } else { stride + distance },
                    comment,
                    end,
                ));
                if end == tokens.end {
                    break;
                }
            }
            distance += usize::from(*code < tokens.end);
        }
        moves.sort_by_key(|&(rank, ..)| rank);
        moves
    }

    /// The longest beginning that ends in a `;` and compiles, given a start state.
    fn sound_beginning(&self, mut code: Vec<Piece>) -> Vec<Piece> {
        let start_state = Piece::added("startstate end");
        let mut budget = BUDGET / 4;
        while let Some(last) = code.last() {
            if last.text == ";" && budget > code.len() {
                budget -= code.len();
                if (self.mistakes)(&Vec::from_iter(code.iter().chain([&start_state]))).is_empty() {
                    break;
                }
            }
            code.pop();
        }
        code.push(start_state);
        code
    }
}
