//! Each release's project file, and the baselines that it wrote for it.

use std::fs;

use crate::program::Release;

#[test]
fn a_stored_project_passes_and_an_update_keeps_every_line_as_it_was() {
    for release in Release::all_with("occlide.json") {
        let folder = tempfile::tempdir().unwrap();
        let copy = Release(folder.path().into());
        for file in fs::read_dir(&release.0).unwrap().map(Result::unwrap) {
            if file.path().is_file() {
                fs::copy(file.path(), copy.0.join(file.file_name())).unwrap();
            }
        }
        for flag in ["", "--update-baseline", "--prune-baseline", ""] {
            let output = copy.run(&format!("scan --project occlide.json {flag}"));
            assert!(output.status.success(), "{release:?} {flag}: {output:?}");
        }
        for name in ["knight.baseline.jsonl", "scenes.baseline.jsonl"] {
            let [before, after] = [&release, &copy].map(|release| {
                let text = release.read(name);
                let clashes = text
                    .lines()
                    .filter(|line| !line.contains("occlide_baseline"));
                Vec::from_iter(clashes.map(String::from))
            });
            assert_eq!(before, after, "{release:?}");
        }
    }
}
