use ios_flow::{Access, LoadError, Selection, Shard, Suite};

use crate::{Folder, assert_has};

fn workspace(config: Option<&str>) -> Folder {
    let folder = Folder::new();
    for (file, tags) in [
        ("a.yaml", "smoke"),
        ("b.YML", "slow"),
        ("c.yml", "smoke, slow"),
        ("deep/d.yaml", ""),
        ("deep/er/e.yaml", ""),
    ] {
        folder.write(file, format!("appId: x\ntags: [{tags}]\n---\n- back"));
    }
    folder.write("notes.txt", "not a flow");
    config.map(|config| folder.write("config.yaml", config));
    folder
}

fn names(folder: &Folder, selection: &Selection) -> Result<String, LoadError> {
    let suite = Suite::plan(&[folder.path("")], selection, &Access::Everything)?;
    Ok(suite.flows().map(|flow| flow.name()).collect())
}

#[test]
fn a_workspace_config_picks_and_orders_flows() {
    for (config, expected) in [
        (None, "abc"),
        (Some("flows: ['**']"), "abcde"),
        (Some("flows: deep/*"), "d"),
        (Some("flows: ['*', 'deep/**', '!deep/er/*', '!a*']"), "bcd"),
        (Some("includeTags: smoke\nexcludeTags: [slow]"), "a"),
        (Some("executionOrder: {flowsOrder: [c, b]}"), "cba"),
    ] {
        assert_eq!(names(&workspace(config), &Selection::default()).unwrap(), expected, "{config:?}");
    }
}

#[test]
fn a_name_in_the_order_that_no_flow_has_is_warned_of() {
    let folder = workspace(Some("excludeTags: slow\nexecutionOrder: {flowsOrder: [b, A]}"));
    let suite = Suite::plan(&[folder.path("")], &Selection::default(), &Access::Everything).unwrap();
    assert_eq!(suite.warnings().len(), 1);
    assert_has(&suite.warnings()[0], "config.yaml:2:34: ignored: no flow is named `A`; did you mean `a`?");
}

#[test]
fn a_choice_of_nothing_is_an_error() {
    let selection = Selection { include_tags: vec!["smok".into()], ..Selection::default() };
    assert_has(names(&workspace(None), &selection).unwrap_err(), "no flow is left");
    assert_has(names(&Folder::new(), &Selection::default()).unwrap_err(), "has no .yaml or .yml flow");
}

#[test]
fn shards_share_out_every_flow_once_and_keep_a_sequence_whole() {
    let folder = workspace(Some("flows: ['**']\nexecutionOrder: {flowsOrder: [c, b]}"));
    let share = |shard: &str| {
        names(&folder, &Selection { shard: shard.parse().unwrap(), ..Selection::default() }).unwrap()
    };
    assert_eq!(["1/3", "2/3", "3/3"].map(share), ["cbe", "a", "d"]);
    assert_eq!(share("9/9"), "");
    assert!(["0/2", "3/2", "1", "1/0"].iter().all(|bad| bad.parse::<Shard>().is_err()));
}
