//! `tune`.

use std::process::ExitCode;

use anyhow::Result;
use loftworks_assets::Project;
use loftworks_assets::survey::{Knob, SurveyRequest, TuneRequest, Tuning, TuningStep};
use loftworks_mapgen::{Aims, Request};
use loftworks_sim::Setup;
use serde_json::json;

use super::args;
use super::output::Output;
use super::progress::progress_bar;

/// Exits with 1 if the aims cannot be reached.
pub fn tune(mut project: Project, args: &args::Tune, output: Output) -> Result<ExitCode> {
    let mut aims = Aims::default();
    aims.attackers_win = args.attackers_win;
    aims.first_contact = args.first_contact;
    aims.cover = args.cover;
    let mut setup = Setup::default();
    setup.mission.clone_from(&args.mission);
    let survey = SurveyRequest {
        location: args.location.clone(),
        request: Request::default(),
        seeds: args.seeds.unwrap_or(0),
        setup,
        fights: true,
    };
    let kept = Knob::ALL
        .into_iter()
        .filter(|(_, name)| args.keep.iter().any(|kept| kept == name))
        .map(|(knob, _)| knob)
        .collect();
    let bar = progress_bar(0);
    let show = |step: TuningStep<'_>| match step {
        TuningStep::Begun { purpose, maps } => {
            bar.set_length(maps);
            bar.set_position(0);
            bar.set_message(purpose.to_owned());
        }
        TuningStep::Tried => bar.inc(1),
    };
    let tuning = project.tune(&TuneRequest { survey, aims, kept }, &show)?;
    bar.finish_and_clear();

    let edit = if args.write { tuning.edit() } else { None };
    if let Some(edit) = &edit {
        project.apply(edit, None)?;
        project.save()?;
    }
    output.message(match (&edit, tuning.edit()) {
        (Some(_), _) => "Wrote the changes.",
        (None, Some(_)) => "Nothing was written. Pass --write to save the changes.",
        (None, None) => "Nothing was written.",
    });
    let document = || {
        let mut document = json!(tuning);
        for (key, verdicts) in [("before", &tuning.before), ("after", &tuning.after)] {
            document[format!("aims_{key}")] = json!(verdicts);
            document[key] = json!(verdicts.first().map(|verdict| verdict.measured.value));
        }
        document["is_written"] = json!(edit.is_some());
        document
    };
    output.result(document, || text(&tuning))?;
    Ok(if tuning.is_reached { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn text(tuning: &Tuning) -> String {
    let mut lines = vec![format!("{}.", tuning.headline())];
    lines.extend(tuning.changes.iter().map(|change| format!("  {change}")));
    lines.push(format!("\n{:28} {:12} {:12} Aim", "", "Before", "After"));
    for (before, after) in tuning.before.iter().zip(&tuning.after) {
        let [was, is] = [before, after].map(|verdict| verdict.measured.written(verdict.measure.is_share()));
        lines.push(format!("{:28} {was:12} {is:12} {}", before.measure, before.written_aim()));
    }
    lines.join("\n")
}
