//! `occlide scan --report`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::models;
use crate::sandbox::Sandbox;

/// Each piece of text between a `start` and the next `end`.
pub fn between<'a>(page: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    let pieces = page.split(start).skip(1);
    pieces.map(|rest| rest.split(end).next().unwrap()).collect()
}

/// The words of each command that opens the window.
fn commands(page: &str) -> Vec<Vec<String>> {
    let words = |html: &str| {
        let text = html.replace("<span>", "").replace("</span>", "");
        shlex::split(&html_escape::decode_html_entities(&text)).unwrap()
    };
    between(page, r#"in the window">"#, "</code>")
        .into_iter()
        .map(words)
        .collect()
}

#[test]
fn has_timelines_pictures_and_commands() {
    let sandbox = Sandbox::new();
    sandbox.write("my puppet.gltf", models::puppet().to_string());
    sandbox
        .run("scan 'my puppet.gltf' --self --all-clips --fps 10 --report report.html")
        .exits(1);
    let page = sandbox.read("report.html");
    assert_eq!(page.matches(r#"class="timeline""#).count(), 2);
    assert!(
        page.contains("<li>Bend</li>") && !page.contains("http://") && !page.contains("https://")
    );

    let pictures = between(&page, "data:image/jpeg;base64,", "\"");
    assert_eq!(pictures.len(), 2);
    for picture in pictures {
        let picture = image::load_from_memory(&BASE64_STANDARD.decode(picture).unwrap())
            .unwrap()
            .into_luma8();
        let darkest = picture.iter().min().unwrap();
        let lightest = picture.iter().max().unwrap();
        assert!(lightest - darkest > 60, "the picture is blank");
    }
    // Some of each crossing is in view, and all of it is near the picture's middle.
    for path in between(&page, r#"<path class="halo" d="M"#, "\"") {
        for (x, y) in path
            .split(['M', 'L'])
            .map(|point| point.split_once(' ').unwrap())
        {
            let (x, y): (f64, f64) = (x.parse().unwrap(), y.parse().unwrap());
            assert!((x - 320.0).hypot(y - 240.0) < 200.0, "{path}");
        }
    }
    assert_eq!(page.matches(r#"<path class="halo" d="M"#).count(), 2);

    let mut command = commands(&page).swap_remove(1);
    let camera = command.iter().position(|word| word.starts_with("--camera"));
    let camera = String::from_iter(command.drain(camera.unwrap()..command.len() - 3));
    let slap = "occlide 'my puppet.gltf' --method exact --self --fps 10 --clip Slap --time 0.5 --mark hand thigh";
    assert_eq!(command, shlex::split(slap).unwrap());
    assert!(camera.ends_with(",0.06,0.7,0,30"), "{camera}");
}

#[test]
fn states_its_settings_and_tags_each_row_for_the_filters() {
    let sandbox = Sandbox::new();
    sandbox
        .run("scan puppet.gltf --self --all-clips --fps 10 --ignore shin --report report.html")
        .exits(1);
    let page = sandbox.read("report.html");
    assert!(
        page.contains("10 frames a second") && page.contains("<code>--ignore [&quot;shin&quot;]")
    );
    let choices = between(&page, r#"<option value=""#, "</option>");
    let cards = between(&page, "<article", ">");
    for (name, kept) in [
        ("Stab", [true, false]),
        ("thigh", [false, true]),
        ("Body", [true; 2]),
    ] {
        let tag = (choices.iter()).find_map(|choice| choice.strip_suffix(&format!("\">{name}")));
        let has_tag = |card: &&str| card.split([' ', '"']).any(|word| Some(word) == tag);
        assert_eq!(Vec::from_iter(cards.iter().map(has_tag)), kept, "{name}");
        assert!(page.contains(&format!("[data-for~={}]", tag.unwrap())));
    }
}

#[test]
fn a_command_keeps_the_scans_filters() {
    let sandbox = Sandbox::new();
    sandbox
        .run("scan puppet.gltf --self --clips Slap --near 7% --between hand thigh --ignore head --ignore-pair Sword hips --floor -1 --report report.html")
        .exits(1);
    let command = commands(&sandbox.read("report.html"))[0].join(" ");
    let filters =
        "--self --between hand thigh --ignore-pair Sword hips --ignore head --near 7% --floor=-1 ";
    assert!(command.contains(filters), "{command}");
}

#[test]
fn a_commands_time_does_not_fall_before_the_key_that_it_is_on() {
    let sandbox = Sandbox::new();
    sandbox
        .run("scan puppet.gltf --self --clips Slap --from 0.4900004 --to 0.5 --report report.html")
        .exits(1);
    let [command] = commands(&sandbox.read("report.html")).try_into().unwrap();
    assert!(
        command.join(" ").contains("--time 0.4900004 "),
        "{command:?}"
    );
}

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new();
    let name = "<script>alert(1)</script>\"'$(x)";
    let mut slider = models::slider();
    (slider["nodes"][0]["name"], slider["animations"][0]["name"]) = (json!(name), json!(name));
    sandbox.write("slider.gltf", slider.to_string());
    sandbox.write_scenes(&[json!({"actors": [
        {"model": "slider.gltf", "name": name},
        {"model": "cube.gltf", "position": [0.2, 0.3, 2.1]},
    ]})]);
    sandbox
        .run("scan scene.json --all-clips --fps 4 --report report.html")
        .exits(1);
    let page = sandbox.read("report.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    assert!(commands(&page)[0].contains(&name.into()));
}

#[test]
fn a_failed_scan_leaves_the_older_report() {
    let sandbox = Sandbox::new();
    sandbox.write("report.html", "older");
    sandbox.write_scenes(&[
        json!({"actors": [{"model": "puppet.gltf"}]}),
        json!({"actors": [{"model": "gone.glb"}]}),
    ]);
    sandbox
        .run("scan scene.json --self --report report.html")
        .exits(2)
        .says(&["gone.glb", "report.html was not written"]);
    assert_eq!(sandbox.read("report.html"), "older");
    sandbox
        .run("scan puppet.gltf --clips Bend --to 0 --report report.html")
        .exits(0);
    assert!(
        sandbox
            .read("report.html")
            .contains("no clashes in 1 frame")
    );
}
