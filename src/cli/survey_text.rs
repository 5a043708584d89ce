//! A survey's results as tables and sentences.

use loftworks_assets::BattleSurvey;
use loftworks_assets::survey::{Figures, Landmark, MapStudy, Report};
use loftworks_mapgen::{Range, Survey};

use super::output::counted;

const FAILURES_SHOWN: usize = 3;
const SECTIONS_SHOWN: usize = 12;

pub fn report(report: &Report, last: Option<&Figures>) -> String {
    let mut parts = vec![table(&report.maps)];
    if let Some((battles, figures)) = report.battles.as_ref().zip(report.figures.as_ref()) {
        parts.extend([battle_table(battles), measure_table(figures, last), section_table(figures, last)]);
        let mut lines = vec![
            if report.findings.is_empty() {
                "No finding holds on fresh seeds"
            } else {
                "Findings, which held on fresh seeds"
            }
            .to_owned(),
        ];
        for finding in &report.findings {
            lines.push(format!(
                "- {} (seed {}, cell {})\n  {}",
                finding.text, finding.seed, finding.cell, finding.advice
            ));
        }
        parts.push(lines.join("\n"));
    }
    if !report.aims.is_empty() {
        parts.push(report.aims.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
    }
    parts.join("\n\n")
}

fn battle_table(survey: &BattleSurvey) -> String {
    let BattleSurvey { mission, battles, mean_rounds, .. } = survey;
    let mut lines =
        vec![format!("{} of `{mission}`, {mean_rounds:.1} rounds on average", counted(*battles as usize, "battle"))];
    let shares = [
        ("won by the attackers", survey.attackers),
        ("won by the defenders", survey.defenders),
        ("drawn", survey.draws),
    ];
    lines.extend(
        shares.map(|(what, count)| format!("{:>7.1}%  {what}", 100.0 * count as f64 / (*battles).max(1) as f64)),
    );
    lines.extend(survey.longest.map(|(rounds, seed)| format!("The longest took {rounds} rounds, on seed {seed}")));
    lines.join("\n")
}

fn measure_table(figures: &Figures, last: Option<&Figures>) -> String {
    let mut lines =
        vec![format!("{:28} {:12} {}", "With a margin of error", "Now", if last.is_some() { "Before" } else { "" })];
    for (measure, now) in &figures.measures {
        let mut line = format!("{measure:28} {:12}", now.written(measure.is_share()));
        if let Some(&before) = last.and_then(|last| last.measures.get(measure)) {
            line += &format!(
                " {:12} {}",
                before.written(measure.is_share()),
                if now.differs_from(before) { "changed" } else { "" }
            );
        }
        lines.push(line);
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

fn section_table(figures: &Figures, last: Option<&Figures>) -> String {
    let width = figures.sections.iter().map(|section| section.section.chars().count()).fold(28, usize::max);
    let mut lines =
        vec![format!("{:width$} {:>6}  {:12} Points to the attackers", "Units down, by section", "Placed", "For each")];
    for (rank, section) in figures.sections.iter().enumerate() {
        let before = last.and_then(|last| last.section(&section.section)).map(|before| before.deaths_per_placement);
        let changed = before.filter(|&before| before.differs_from(section.deaths_per_placement));
        if rank < SECTIONS_SHOWN || section.has_real_effect() || changed.is_some() {
            let real = if section.has_real_effect() { " real" } else { "" };
            let changed = changed.map(|before| format!("  changed from {}", before.written(false))).unwrap_or_default();
            let deaths = section.deaths_per_placement.written(false);
            lines.push(format!(
                "{:width$} {:>6}  {deaths:12} {}{real}{changed}",
                section.section,
                section.placements,
                section.written_effect()
            ));
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

pub fn study(study: &MapStudy) -> String {
    let mut lines = vec![counted(study.battles, "battle")];
    lines.extend(study.attackers_win.map(|won| format!("The attackers win {}", won.written(true))));
    lines.extend(study.first_contact.map(|round| format!("First contact comes in round {}", round.written(false))));
    let mut list = |title: &str, landmarks: &[Landmark], scale: f64, what: &str| {
        lines.push(format!("\n{title}"));
        lines.extend(landmarks.iter().map(|one| {
            format!("  {:12} {:.0}{what}", one.cell.to_string(), scale * one.count as f64 / study.battles as f64)
        }));
    };
    list("First contact", &study.contacts, 100.0, "% of battles");
    list("Chokepoints", &study.chokepoints, 1.0, " pass in a battle");
    list("Commanding positions", &study.commanding_positions, 1.0, " damage in a battle");
    lines.push(format!("\nRooms that nobody entered: {}", study.unentered_rooms.len()));
    lines.extend(
        study
            .unentered_rooms
            .iter()
            .map(|room| format!("  {:12} {}", room[0].to_string(), counted(room.len(), "cell"))),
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
    lines.push(format!(
        "{:width$} {:>8} {:>8} {:>8} {:>8}  {:13}  Beside its weight",
        "Section", "Weight", "Actual", "Count", "Maps", "First seed"
    ));
    for share in &survey.sections {
        let seed = share.seed.map_or("never appears".into(), |seed| seed.to_string());
        let cause = share.cause.as_deref().unwrap_or_default();
        let line = format!(
            "{:width$} {:>7.1}% {:>7.1}% {:>8} {:>7.1}%  {seed:13}  {cause}",
            share.section, share.weight, share.actual, share.count, share.maps
        );
        lines.push(line.trim_end().to_owned());
    }

    lines.push(format!("\n{:width$} {:>8} {:>8} {:>8}  Seeds of least, most", "Measure", "Least", "Mean", "Most"));
    let measures = [
        ("Cover density, %", survey.cover_density),
        ("Usual sight line, cells", survey.usual_sight_line),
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
