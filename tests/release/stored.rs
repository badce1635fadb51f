//! A project file of version 1 and its baselines of format 2, as release `ceaade3` wrote them in `stored/`.

use std::fs;
use std::path::Path;

use crate::program::run;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/stored");

#[test]
fn a_stored_project_passes_and_an_update_keeps_every_line_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(STORED).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let project = folder.path().join("occlide.json");
    for flag in ["", "--update-baseline", "--prune-baseline", ""] {
        let output = run(&format!("scan --project {} {flag}", project.display()));
        assert!(output.status.success(), "{flag}: {output:?}");
    }
    for name in ["knight.baseline.jsonl", "scenes.baseline.jsonl"] {
        let [before, after] = [Path::new(STORED), folder.path()].map(|folder| {
            let text = fs::read_to_string(folder.join(name)).unwrap();
            let clashes = text
                .lines()
                .filter(|line| !line.contains("occlide_baseline"));
            Vec::from_iter(clashes.map(String::from))
        });
        assert_eq!(before, after);
    }
}
