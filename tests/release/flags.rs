//! No command, flag or choice of a flag has gone.

use std::collections::BTreeSet;

use crate::program::Release;

/// Each flag of a short help with the count of its values, and again with each of its choices.
fn flags(help: &str) -> BTreeSet<String> {
    let mut flags = BTreeSet::new();
    for line in help
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with('-'))
    {
        let usage = line.split("  ").next().unwrap();
        let values = usage.matches('<').count();
        let choices = line.split("[possible values: ").nth(1).unwrap_or_default();
        for flag in usage.split([',', ' ']).filter(|word| word.starts_with('-')) {
            flags.insert(format!("{flag} with {values} values"));
            let choices = choices
                .split([',', ' ', ']'])
                .filter(|word| !word.is_empty());
            flags.extend(choices.map(|choice| format!("{flag} {choice}")));
        }
    }
    flags
}

#[test]
fn every_command_has_the_flags_that_it_had() {
    let release = Release::last();
    let window = release.read("help/window.txt");
    let listed = window
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|&name| name != "help").collect();
    assert!(commands.contains(&"selftest"), "{commands:?}");

    for (name, words) in commands
        .iter()
        .map(|&name| (name, name))
        .chain([("window", "")])
    {
        let before = flags(&release.read(&format!("help/{name}.txt")));
        assert!(before.contains("--device with 1 values"), "{before:?}");
        let today = release.run(&format!("{words} -h"));
        assert!(today.status.success(), "{today:?}");
        let today = flags(&String::from_utf8(today.stdout).unwrap());
        let gone: Vec<_> = before.difference(&today).collect();
        assert!(gone.is_empty(), "{name} has lost {gone:?}");
    }
}

#[test]
fn a_flag_is_told_by_its_names_its_values_and_its_choices() {
    let help = "Options:\n  -p, --pair <A> <B>  Like --other [possible values: x, y]\n";
    let long: Vec<_> = flags(help).into_iter().take(4).collect();
    assert_eq!(
        long,
        [
            "--pair with 2 values",
            "--pair x",
            "--pair y",
            "-p with 2 values"
        ]
    );
}
