//! Asks Rumur, as a check on the naive evaluator's reading of the language.

use std::process::Command;

use crate::driver::Facts;
use crate::syntax::Model;

/// Rumur's counts if the model holds, and otherwise only that it fails.
pub fn facts(model: &Model) -> Facts {
    let folder = tempfile::tempdir().expect("a folder for Rumur");
    // Rumur calculates in the narrowest integer that holds every declared range.
    let text = format!("type Wide: -1000000000000 .. 1000000000000;\n{model}");
    std::fs::write(folder.path().join("model.m"), text).expect("the model is written");
    let run = |program: &str, arguments: &str| {
        let output = Command::new(program).args(arguments.split(' ')).current_dir(&folder).output();
        output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"))
    };
    let options = "--threads 1 --symmetry-reduction off --output-format machine-readable";
    let translate = format!("{options} --deadlock-detection {} model.m -o model.c", model.deadlock);
    for (program, arguments) in [("rumur", translate.as_str()), ("cc", "-w model.c -o model -lpthread")] {
        let output = run(program, arguments);
        if !output.status.success() {
            return Facts::from([(
                "result",
                format!("{program}: {}", String::from_utf8_lossy(&output.stderr)),
            )]);
        }
    }
    let output = run(&folder.path().join("model").to_string_lossy(), "");
    let report = String::from_utf8_lossy(&output.stdout);
    let count = |attribute: &str| {
        let (_, rest) = report.rsplit_once(&format!(" {attribute}=\""))?;
        rest.split('"').next().map(str::to_owned)
    };
    match (output.status.success(), count("states"), count("rules_fired")) {
        (true, Some(states), Some(fired)) => {
            Facts::from([("result", "holds".into()), ("states", states), ("transitions", fired)])
        }
        _ => Facts::from([("result", "fails".into())]),
    }
}
