//! `survey`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use loftworks_assets::survey::{Figures, SurveyRequest};
use loftworks_assets::{Project, read_file, read_map, write_file};
use loftworks_mapgen::{Cancel, Measure, Request};
use loftworks_render::study::{findings_sheet, study_sheet};
use loftworks_render::{heat_sheet, map_sheet};
use loftworks_voxel::Seed;
use serde_json::{Value, json};

use super::output::Output;
use super::progress::progress_bar;
use super::{args, survey_text};

const SHEET_MAPS: u64 = 16;
/// In bytes.
const LARGEST_SURVEY: u64 = 256 << 20;
/// Of what `--json` prints, since `--against` reads that back.
const FORMAT: u64 = 1;

/// Exits with 1 if any seed fails or an aim is missed, so that a CI job can use it as it is.
pub fn survey(project: &Project, args: &args::Survey, output: Output) -> Result<ExitCode> {
    let catalogue = project.sound_catalogue()?;
    let outputs: Vec<&Path> =
        [&args.png, &args.heat, &args.findings].into_iter().filter_map(Option::as_deref).collect();
    let inputs: Vec<&Path> = [&args.map, &args.against].into_iter().filter_map(Option::as_deref).collect();
    project.refuse_clashing_outputs(&outputs, &inputs)?;
    if let Some(map) = &args.map {
        return study(project, map, args, output).map(|()| ExitCode::SUCCESS);
    }
    let location = args.location.clone().unwrap_or_default();
    let last = args.against.as_deref().map(earlier_figures).transpose()?;
    let generator = catalogue.mission_location(&location, args.forces.mission.as_deref())?;
    let request = |number: u64| Request::new(Seed(args.first_seed.wrapping_add(number))).sized(args.size);
    let args::Forces { mission, attackers, defenders } = &args.forces;
    let fights = args.battles
        || generator.location().aims.need_battles()
        || [&args.heat, &args.findings, &args.against].iter().any(|file| file.is_some())
        || [mission, attackers, defenders].iter().any(|name| name.is_some());
    let asked =
        SurveyRequest { location, request: request(0), seeds: args.seeds, setup: args.forces.setup(Seed(0)), fights };
    let bar = progress_bar(asked.steps());
    let show = |figures: Figures| {
        let won = figures.measures.get(&Measure::AttackersWin).map(|won| won.written(true));
        bar.set_message(format!("the attackers win {}", won.unwrap_or_default()));
    };
    let report = catalogue.survey(&asked, &|| bar.inc(1), &show)?;
    bar.finish_and_clear();

    if let Some(path) = &args.png {
        let requests = (0..args.seeds.min(SHEET_MAPS)).map(request);
        let maps =
            requests.filter_map(|request| Some((format!("seed {}", request.seed), generator.run(&request).ok()?.map)));
        write_file(path, &map_sheet(maps, catalogue)?.to_png()?)?;
    }
    if let Some((path, battles)) = args.heat.as_ref().zip(report.battles.as_ref()) {
        write_file(path, &heat_sheet(battles, catalogue)?.to_png()?)?;
    }
    if let Some(path) = &args.findings {
        write_file(path, &findings_sheet(&report.findings, catalogue)?.to_png()?)?;
    }
    if let Some((earlier, figures)) = last.as_ref().zip(report.figures.as_ref()) {
        output.message(format!("\"Before\" is {}, and this is {}.", earlier.subject(), figures.subject()));
    }
    let document = || {
        let mut document = json!(report.maps);
        document["format"] = json!(FORMAT);
        document["battles"] = json!(report.battles);
        document["figures"] = json!(report.figures);
        document["findings"] = json!(report.findings);
        document["aims"] = json!(report.aims);
        document
    };
    output.result(document, || survey_text::report(&report, last.as_ref()))?;
    Ok(if report.passes() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn earlier_figures(path: &Path) -> Result<Figures> {
    let mut document: Value = serde_json::from_slice(&read_file(path, LARGEST_SURVEY)?)
        .map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))?;
    if document["format"].as_u64().is_some_and(|format| format > FORMAT) {
        anyhow::bail!("{} is from a newer Loftworks; update this one to read it", path.display());
    }
    let figures = document.get_mut("figures").map(Value::take).and_then(|figures| serde_json::from_value(figures).ok());
    figures.with_context(|| format!("{} is not what `survey --battles --json` prints", path.display()))
}

fn study(project: &Project, map: &Path, args: &args::Survey, output: Output) -> Result<()> {
    let map = read_map(map)?;
    let bar = progress_bar(args.seeds);
    let setup = args.forces.setup(Seed(args.first_seed));
    let study = project.catalogue().study_map(&map, &setup, args.seeds, &Cancel::default(), &|| bar.inc(1))?;
    bar.finish_and_clear();
    if let Some(path) = &args.heat {
        write_file(path, &study_sheet(&study, &map, project.catalogue())?.to_png()?)?;
    }
    Ok(output.result(|| json!(study), || survey_text::study(&study))?)
}
