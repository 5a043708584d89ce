//! `survey`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use indicatif::ProgressBar;
use loftworks_assets::{BattleSurvey, Project, write_file};
use loftworks_mapgen::{Range, Request, Survey};
use loftworks_render::{heat_sheet, map_sheet};
use loftworks_voxel::Seed;
use serde_json::json;

use super::args;
use super::output::Output;

const SHEET_MAPS: u64 = 16;
const FAILURES_SHOWN: usize = 3;
const SECTIONS_SHOWN: usize = 8;

/// Exits with 1 if any seed fails, so that a CI job can use it as it is.
pub fn survey(project: &Project, args: &args::Survey, output: Output) -> Result<ExitCode> {
    let catalogue = project.sound_catalogue()?;
    let outputs: Vec<&Path> = [args.png.as_deref(), args.heat.as_deref()].into_iter().flatten().collect();
    project.refuse_clashing_outputs(&outputs, &[])?;
    let generator = catalogue.mission_location(&args.location, args.forces.mission.as_deref())?;
    let request = |number: u64| Request::new(Seed(args.first_seed.wrapping_add(number))).sized(args.size);
    let bar = ProgressBar::new(args.seeds);
    let survey = generator.survey(&request(0), args.seeds, || bar.inc(1));
    bar.finish_and_clear();
    if let Some(path) = &args.png {
        let requests = (0..args.seeds.min(SHEET_MAPS)).map(request);
        let maps =
            requests.filter_map(|request| Some((format!("seed {}", request.seed), generator.run(&request).ok()?.map)));
        write_file(path, &map_sheet(maps, catalogue)?.to_png()?)?;
    }
    let args::Forces { mission, attackers, defenders } = &args.forces;
    let mut battles = None;
    if args.battles || args.heat.is_some() || [mission, attackers, defenders].iter().any(|name| name.is_some()) {
        let bar = ProgressBar::new(args.seeds);
        let setup = args.forces.setup(Seed(0));
        battles = Some(catalogue.survey_battles(&args.location, (&request(0), args.seeds), &setup, || bar.inc(1))?);
        bar.finish_and_clear();
    }
    if let Some((path, battles)) = args.heat.as_ref().zip(battles.as_ref()) {
        write_file(path, &heat_sheet(battles, catalogue)?.to_png()?)?;
    }
    let document = || {
        let mut document = json!(survey);
        document["battles"] = json!(battles);
        document
    };
    output.result(document, || table(&survey) + &battles.as_ref().map(battle_table).unwrap_or_default())?;
    Ok(if survey.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn battle_table(survey: &BattleSurvey) -> String {
    let BattleSurvey { mission, battles, mean_rounds, .. } = survey;
    let mut lines = vec![format!("\n\n{battles} battles of `{mission}`, {mean_rounds:.1} rounds on average")];
    let shares = [
        ("won by the attackers", survey.attackers),
        ("won by the defenders", survey.defenders),
        ("drawn", survey.draws),
        ("ran to the turn limit", survey.out_of_time),
    ];
    lines.extend(
        shares.map(|(what, count)| format!("{:>7.1}%  {what}", 100.0 * count as f64 / (*battles).max(1) as f64)),
    );
    lines.extend(survey.longest.map(|(rounds, seed)| format!("The longest took {rounds} rounds, on seed {seed}")));
    lines.push("\nUnits down, by section".into());
    lines.extend(
        survey.deadliest().iter().take(SECTIONS_SHOWN).map(|(name, cells)| format!("{:>8}  {name}", cells.len())),
    );
    lines.join("\n")
}

fn table(survey: &Survey) -> String {
    let Survey { location, seeds, first_seed, failed, distinct_layouts, .. } = survey;
    let mut lines = vec![format!(
        "{location}: {seeds} seeds from {first_seed}, {} failed, {} attempts rejected, {distinct_layouts} distinct layouts\n",
        failed.len(),
        survey.rejections.values().sum::<u64>()
    )];
    lines.extend(failed.iter().take(FAILURES_SHOWN).map(|failed| format!("{}\n", failed.failure)));
    if !survey.rejections.is_empty() {
        lines.push("Attempts rejected and retried".into());
        lines.extend(survey.rejections.iter().map(|(cause, count)| format!("{count:>8}  {cause}")));
        lines.push(String::new());
    }

    let width = survey.sections.iter().map(|share| share.section.chars().count()).fold(26, usize::max);
    lines
        .push(format!("{:width$} {:>8} {:>8} {:>8} {:>8}  First seed", "Section", "Weight", "Actual", "Count", "Maps"));
    for share in &survey.sections {
        let seed = share.seed.map_or("never appears".into(), |seed| seed.to_string());
        lines.push(format!(
            "{:width$} {:>7.1}% {:>7.1}% {:>8} {:>7.1}%  {seed}",
            share.section, share.weight, share.actual, share.count, share.maps
        ));
    }

    lines.push(format!("\n{:width$} {:>8} {:>8} {:>8}  Seeds of least, most", "Measure", "Least", "Mean", "Most"));
    let measures = [
        ("Cover density, %", survey.cover_density),
        ("Longest sight line, cells", survey.longest_sight_line),
        ("Walk between sides, cells", survey.walking_distance),
        ("Off the commonest level, %", survey.off_level),
    ];
    for (name, range) in measures {
        lines.extend(range.map(|Range { min, mean, max, .. }| {
            format!("{name:width$} {:>8.1} {mean:>8.1} {:>8.1}  {}, {}", min.value, max.value, min.seed, max.seed)
        }));
    }
    let shares = [("Fronts facing as asked", survey.fronts_facing), ("Commonest run of lines", survey.commonest_lines)];
    lines.extend(shares.iter().filter_map(|(name, share)| Some(format!("{name:width$} {:>7.1}%", (*share)?))));
    lines.extend(survey.plans.iter().map(|(plan, count)| format!("{:width$} {count:>8}", format!("Plan {plan}"))));
    lines.join("\n")
}
