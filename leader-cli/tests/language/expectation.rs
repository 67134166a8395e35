//! What a case's header says.

use crate::driver::Facts;

/// One `-- expect` line.
pub struct Expectation {
    /// What follows `leader check MODEL`.
    pub arguments: Vec<String>,
    /// The result, then the other claims.
    claims: Vec<String>,
}

impl Expectation {
    /// All that a model's text expects.
    pub fn all_in(model: &str) -> Vec<Expectation> {
        let marked = (1..).zip(model.lines()).filter(|(_, line)| line.ends_with("-- mistake"));
        let mistakes: Vec<_> = marked.map(|(number, _): (u32, _)| number.to_string()).collect();
        let parse = |line: &str| {
            let (arguments, claims) = line.split_once(": ").expect("a colon follows the arguments");
            let arguments = arguments.split_whitespace().skip(1).map(str::to_owned).collect();
            let mut claims: Vec<_> = format!("result {claims}").split("; ").map(str::to_owned).collect();
            if claims[0] == "result rejected" && !mistakes.is_empty() {
                claims.push(format!("lines {}", mistakes.join(", ")));
            }
            Expectation { arguments, claims }
        };
        model.lines().filter_map(|line| line.strip_prefix("-- expect")).map(parse).collect()
    }

    /// Names the first claim that the facts do not bear out.
    pub fn judge(&self, facts: &Facts) -> Result<(), String> {
        let borne_out = |claim: &&String| match claim.strip_prefix("mentions ") {
            Some(words) => facts.values().any(|fact| fact.contains(words)),
            None => facts.iter().any(|(name, fact)| **claim == format!("{name} {fact}")),
        };
        match self.claims.iter().find(|claim| !borne_out(claim)) {
            Some(claim) => Err(format!("{}: expected {claim}, got {facts:?}", self.arguments.join(" "))),
            None => Ok(()),
        }
    }
}

#[test]
fn a_claim_that_is_not_borne_out_is_named() {
    let facts = Facts::from([("result", "holds".into()), ("states", "12".into())]);
    let judge = |header| Expectation::all_in(header)[0].judge(&facts);
    assert_eq!(judge("-- expect with --threads 1: holds; states 12"), Ok(()));
    assert!(
        judge("-- expect: holds; states 1").is_err_and(|complaint| complaint.contains("expected states 1,"))
    );
    assert!(judge("-- expect: deadlock").is_err());
    assert!(judge("-- expect: holds; mentions real").is_err());
}
