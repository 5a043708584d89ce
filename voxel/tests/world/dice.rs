use loftworks_voxel::Seed;

/// Every saved seed depends on these staying as they are.
#[test]
fn rolls_are_pinned() {
    let mut dice = Seed(7).dice("test");
    let mut order = [0, 1, 2, 3, 4, 5];
    let rolls = (dice.below(1_000_000), dice.between(-50, 50), dice.weighted([5, 0, 20, 10].into_iter()));
    dice.shuffle(&mut order);
    assert_eq!(
        (rolls, order, Seed(7).derive(3)),
        ((88_439, -36, Some(3)), [2, 4, 0, 5, 1, 3], Seed(7_758_145_696_617_331_093))
    );
}

#[test]
fn weighted_choice_follows_the_weights() {
    let mut dice = Seed(1).dice("test");
    let mut counts = [0; 3];
    for _ in 0..8_000 {
        counts[dice.weighted([1, 0, 3].into_iter()).unwrap()] += 1;
    }
    assert!((1_850..2_150).contains(&counts[0]) && counts[1] == 0, "{counts:?}");
    assert_eq!(dice.weighted([0, 0].into_iter()), None);
}

#[test]
fn each_purpose_has_its_own_stream() {
    assert_ne!(Seed(1).dice("layout").below(u64::MAX), Seed(1).dice("scatter").below(u64::MAX));
}
