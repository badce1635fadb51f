//! Mending an event in the review.

use std::fs;

use crate::desktop::Desktop;
use crate::picture::{CROSSING, Picture};
use crate::program::{OCCLIDE, Program};

fn shows_crossing(is_wanted: bool) -> impl Fn(&Picture) -> Option<()> {
    move |screen| match is_wanted {
        true => (screen.count(CROSSING) > 50).then_some(()),
        false => (screen.count(CROSSING) == 0).then_some(()),
    }
}

#[test]
fn an_event_is_mended_compared_undone_and_saved_as_the_command_would() {
    let desktop = Desktop::new();
    let mut program = Program::start(&desktop, "builtin:knight --clip Clumsy");
    desktop.xdotool("key s");
    program.wait_to_read("review: looking at");
    program.wait_to_see("the clash", shows_crossing(true));
    desktop.xdotool("key k");
    program.wait_to_read("Clumsy, mended: hand.R");
    program.wait_to_see("the clash go", shows_crossing(false));
    for (key, is_back) in [
        ("j", true),
        ("j", false),
        ("ctrl+z", true),
        ("ctrl+y", false),
    ] {
        desktop.xdotool(&format!("key {key}"));
        program.wait_to_see(key, shows_crossing(is_back));
    }

    // Neither of these loses a mend without asking.
    for key in ["ctrl+q", "s"] {
        desktop.xdotool(&format!("key {key}"));
        program.wait_for_dialog(true);
        desktop.xdotool("key Escape");
        program.wait_for_dialog(false);
    }
    program.enter_path("ctrl+s", "window.glb");
    program.wait_to_read("Saved the mended clips in window.glb");
    program.wait_for_dialog(false);
    program.quit("ctrl+q");

    let words = "fix builtin:knight --clips Clumsy --out command.glb --validate";
    assert!(
        desktop
            .command(OCCLIDE)
            .args(words.split(' '))
            .output()
            .unwrap()
            .status
            .success()
    );
    let [window, command] =
        ["window.glb", "command.glb"].map(|name| fs::read(desktop.path(name)).unwrap());
    assert!(window == command);
}
