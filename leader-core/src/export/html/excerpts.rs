//! The pieces of a model's text that a page shows, and the lines to mark in each.

use std::collections::HashMap;

use serde::Serialize;

use super::event::partner_line;
use crate::description::{Declaration, Description, FailureKind, Rule};
use crate::{Failure, Step};

/// An excerpt's position, and then the lines to mark.
type Listing = Vec<u32>;

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Excerpt<'a> {
    file: &'a str,
    line: u32,
    source: &'a str,
}

pub struct Excerpts<'a> {
    description: &'a Description,
    pub excerpts: Vec<Excerpt<'a>>,
    /// What to show with each rule or start state that the trace takes.
    pub rules: Vec<Vec<Listing>>,
    positions: HashMap<(bool, u32), usize>,
}

impl<'a> Excerpt<'a> {
    fn new(description: &'a Description, line: u32, source: &'a str) -> Excerpt<'a> {
        let (file, line) = description.locate(line);
        Excerpt { file, line, source }
    }

    fn covers(&self, line: u32) -> bool {
        (self.line..self.line + self.source.lines().count() as u32).contains(&line)
    }
}

impl<'a> Excerpts<'a> {
    pub fn new(description: &'a Description) -> Excerpts<'a> {
        Excerpts { description, excerpts: Vec::new(), rules: Vec::new(), positions: HashMap::new() }
    }

    /// The position in `rules` of what to show with an entry.
    pub fn of_step(&mut self, index: usize, step: &Step) -> usize {
        let key = (index == 0, step.origin.rule());
        if !self.positions.contains_key(&key) {
            let listings = self.listings(index, step);
            self.positions.insert(key, self.rules.len());
            self.rules.push(listings);
        }
        self.positions[&key]
    }

    /// A step of a process is shown within its definition, and its partner's.
    fn listings(&mut self, index: usize, step: &Step) -> Vec<Listing> {
        let rule = self.rule(index, step);
        let own = Excerpt::new(self.description, rule.line, &rule.source);
        let definition =
            self.declared().map(|(_, it)| it).find(|it| it.file == own.file && it.covers(own.line));
        let Some(definition) = definition.filter(|_| rule.action.is_some()) else {
            return Vec::from_iter((!own.source.is_empty()).then(|| vec![self.number(own)]));
        };
        let mut listings = vec![vec![self.number(definition), own.line]];
        if let Some(line) = partner_line(self.description, step) {
            match self
                .declared()
                .map(|(_, it)| it)
                .filter(|it| it.covers(line))
                .min_by_key(|it| it.file != own.file)
            {
                Some(partner) if partner == definition => listings[0].push(line),
                partner => listings.extend(partner.map(|partner| vec![self.number(partner), line])),
            }
        }
        listings
    }

    /// The text around the line that failed. A formula comes with the equations.
    pub fn of_failure(&mut self, failure: &Failure) -> Vec<Listing> {
        let last = failure.trace.steps.len().checked_sub(1).map(|last| (last, failure.trace.step(last)));
        let failed = last.filter(|(_, step)| step.failed).map(|(index, step)| self.rule(index, &step));
        let failed = failed
            .filter(|rule| rule.action.is_none())
            .map(|rule| Excerpt::new(self.description, rule.line, &rule.source));
        let has_line = |it: &Excerpt| it.file == failure.file && it.covers(failure.line);
        // Declarations can share a line.
        let declared =
            self.declared().filter(|(_, it)| has_line(it)).max_by_key(|(it, _)| it.name == failure.name);
        let around = failed.filter(has_line).or(declared.map(|(_, excerpt)| excerpt));
        let mut listings = Vec::from_iter(around.map(|excerpt| vec![self.number(excerpt), failure.line]));
        if failure.kind == FailureKind::Formula {
            let equations = &self.description.equations;
            let is_equation =
                |it: &Declaration| equations.iter().any(|equation| it.name.as_ref() == Some(&equation.name));
            let others = self.declared().filter(|&(it, excerpt)| is_equation(it) && Some(excerpt) != around);
            listings.extend(others.map(|(_, excerpt)| vec![self.number(excerpt)]));
        }
        listings
    }

    fn rule(&self, index: usize, step: &Step) -> &'a Rule {
        let Description { starts, rules, .. } = self.description;
        &(if index == 0 { starts } else { rules })[step.origin.rule() as usize]
    }

    fn declared(&self) -> impl Iterator<Item = (&'a Declaration, Excerpt<'a>)> + use<'a> {
        let description = self.description;
        description.declarations.iter().map(move |it| (it, Excerpt::new(description, it.line, &it.source)))
    }

    fn number(&mut self, excerpt: Excerpt<'a>) -> u32 {
        let known = self.excerpts.iter().position(|&other| other == excerpt);
        known.unwrap_or_else(|| {
            self.excerpts.push(excerpt);
            self.excerpts.len() - 1
        }) as u32
    }
}
