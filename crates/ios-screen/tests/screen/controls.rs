use ios_screen::{Point, Reach, Role};

use crate::build::*;

#[test]
fn a_switch_has_the_name_of_its_row_and_the_place_of_its_knob() {
    let knob = || node("Switch", [325, 12, 63, 28]).value("1");
    let wide = || node("Switch", [20, 12, 366, 28]).label("Bold").value("1");
    let shapes = [
        switch("Bold", "1"),
        cell([wide().with([button("Bold", [20, 16, 90, 20]), knob()])]),
        cell([wide()]),
        cell([caption("Bold"), knob()]),
        cell([caption("Bold"), knob().label("Bold")]).label("Bold").value("1"),
    ];
    for shape in shapes {
        let screen = list("Home", [shape]);
        assert_eq!(body(&screen), ["switch Bold =on"]);
        assert!((335.0..380.0).contains(&touch(named(&screen, "Bold")).x));
    }
}

#[test]
fn a_row_is_one_line() {
    let chevron = button("chevron", [380, 20, 11, 14]).set("enabled", "false");
    let tick = node("Image", [380, 20, 14, 12]).id("checkmark");
    let screen = list(
        "Home",
        [
            cell([text("Off", [330, 16, 30, 20]), caption("Siri"), chevron]),
            cell([caption("Today"), text("31", [330, 16, 30, 20])]).label("Today 31 unread"),
            cell([node("Image", [2, 10, 16, 16]).id("flag"), caption("English"), tick]),
        ],
    );
    assert_eq!(body(&screen), ["cell Siri | Off [opens]", "cell Today 31 unread", "cell English [selected]"]);
    assert!(named(&screen, "Siri").navigates && !named(&screen, "English").navigates);
}

#[test]
fn a_text_with_an_id_stays_readable_on_its_own() {
    let screen = list("Cart", [cell([caption("Total"), text("$16", [330, 16, 50, 20]).id("total")])]);
    assert_eq!(body(&screen), ["text Total", "text $16"]);
    assert_eq!(named(&screen, "$16").row, "Total");
}

#[test]
fn a_tap_on_a_row_misses_the_button_in_its_middle() {
    let screen = list("Store", [cell([text("Chess", [20, 16, 80, 20]), button("Buy", [160, 6, 80, 40])])]);
    let (row, buy) = (named(&screen, "Chess"), named(&screen, "Buy"));
    assert!(row.rect.contains(touch(row)) && !buy.rect.contains(touch(row)));
    assert_eq!((buy.row.as_str(), screen.element_at(touch(buy))), ("Chess", Some(buy)));
}

#[test]
fn labels_joined_on_ancestors_are_said_once() {
    let login = node("Other", [20, 400, 362, 48])
        .label("Log in")
        .id("login")
        .with([text("Log in", [150, 414, 90, 20])]);
    let inner = node("Other", [0, 300, 402, 200])
        .label("Welcome Log in")
        .with([text("Welcome", [20, 300, 200, 30]), login]);
    let screen = app([view([inner]).label("Welcome Log in")]).lean();
    assert_eq!(body(&screen), ["text Welcome", "text Log in"]);
    assert_eq!(named(&screen, "Log in").id.as_deref(), Some("login"));
}

#[test]
fn drawn_controls_and_the_only_copy_of_a_text_are_kept() {
    let card = node("Other", [20, 400, 362, 80])
        .label("From Ana: Shipped")
        .with([text("Shipped", [20, 440, 200, 20])]);
    let screen = app([
        node("Other", [20, 200, 60, 40]).id("share"),
        node("Image", [20, 260, 40, 40]).id("avatar"),
        node("Other", [20, 320, 100, 40]).label("Pay").id("pay"),
        card,
        node("StaticText", [20, 500, 300, 20]).label("Is it raining?").value("Yes"),
        node("Button", [350, 800, 44, 44]),
    ]);
    let expected = [
        "item #share",
        "image #avatar",
        "item Pay",
        "item From Ana: Shipped",
        "text Is it raining? =Yes",
        "button [bottom right]",
    ];
    assert_eq!(body(&screen.lean()), expected);
}

#[test]
fn a_placeholder_or_a_heading_level_is_no_value() {
    let heading =
        node("Other", [20, 300, 300, 30]).label("News").value("2").with([text("News", [20, 300, 90, 30])]);
    let secure = |value| cell([node("SecureTextField", [20, 4, 362, 44]).label("PIN").value(value)]);
    let form = list("Home", [field("City", ""), field("Name", "Ada"), secure("••••"), secure("Required")]);
    assert_eq!(
        body(&form),
        ["field City [empty]", "field Name =Ada", "password PIN =••••", "password PIN | Required [empty]"]
    );
    assert_eq!(named(&form, "City").raw_value.as_deref(), Some("City"));
    assert_eq!(body(&app([node("WebView", FULL).with([heading])]).lean()), ["text News"]);
}

#[test]
fn every_wheel_of_a_picker_is_kept() {
    let wheel = |x, value| node("PickerWheel", [x, 200, 100, 216]).value(value);
    let wheels = [wheel(51, "5 o’clock"), wheel(151, "36 minutes"), wheel(251, "PM")];
    let picker = node("Cell", [0, 200, 402, 216]).with([node("Picker", [0, 200, 402, 216]).with(wheels)]);
    let screen = app([node("Table", FULL).with([picker])]).lean();
    assert_eq!(body(&screen), ["wheel =5 o’clock", "wheel =36 minutes", "wheel =PM"]);
    assert_eq!(touch(&screen.elements()[1]), Point::new(201.0, 308.0));
}

#[test]
fn compound_controls_have_parts_and_are_never_touched_on_a_border() {
    let segments = [button("Day", [20, 10, 180, 32]), button("Week", [200, 10, 180, 32]).value("1")];
    let steps = [button("Decrement", [290, 10, 47, 32]), button("Increment", [337, 10, 47, 32])];
    let screen = list(
        "Home",
        [
            cell([node("SegmentedControl", [20, 10, 360, 32]).id("range").with(segments)]),
            cell([
                caption("Guests"),
                node("Stepper", [290, 10, 94, 32]).label("Guests").value("2").with(steps),
            ]),
        ],
    );
    let lines = ["segments #range =Week", "button Day", "button Week [selected]"];
    assert_eq!(
        body(&screen),
        [lines, ["stepper Guests =2", "button Decrement", "button Increment"]].concat()
    );
    for control in [named(&screen, "range"), named(&screen, "Guests")] {
        assert_eq!(touch(control), control.parts[1].rect.centre());
    }
}

#[test]
fn a_keyboard_is_one_line_that_names_the_return_key() {
    let with_key = |key| windows([window([page("Chat", [field("Text", "")])]), keyboard(key)]).lean();
    let screen = with_key(button("送信", [301, 743, 99, 54]).id("Send"));
    assert_eq!(body(&screen), ["field Text [empty]", "keyboard up, return key: 送信"]);
    assert_eq!(screen.keyboard().unwrap().return_key.as_ref().unwrap().id.as_deref(), Some("Send"));
    assert!(with_key(button("Los", [301, 743, 99, 54])).keyboard().unwrap().return_key.is_some());
    let pad = with_key(button("Hide keyboard", [340, 743, 54, 54]));
    assert!(pad.keyboard().is_some_and(|keys| keys.return_key.is_none() && keys.hide_key.is_some()));
}

#[test]
fn system_furniture_and_repeats_are_left_out() {
    let scroll_bar =
        node("Other", [369, 116, 30, 672]).label("Barre de défilement verticale, 1 page").value("0 %");
    let dictate = || button("Dictate", [300, 300, 40, 40]);
    let status = node("StatusBar", [0, 0, 402, 54]).with([text("9:41", [50, 20, 44, 21])]);
    let content = node("ScrollView", FULL).with([dictate(), dictate(), scroll_bar]);
    let screen = windows([window([content]), window([status])]).lean();
    assert_eq!(body(&screen), ["button Dictate"]);
    assert!(!screen.in_doubt());
}

#[test]
fn any_drawn_node_has_an_element() {
    let screen = app([page("Home", numbered(20)).id("home")]).lean();
    let first = |label| screen.nodes().position(|node| node.label == label).unwrap();
    let row = named(&screen, "Row 1");
    assert_eq!(screen.element_for(first("Row 1") + 1), Some(row));
    let wrapper = screen.element_for(first("Row 19") - 1).unwrap();
    assert!(wrapper.role == Role::Other && matches!(wrapper.reach, Reach::Scroll { .. }));
    let covered = app([page("Home", numbered(2)), alert("Sure?", &["OK"])]).lean();
    assert_eq!(covered.element_for(first("Row 1")), None);
}

#[test]
fn roles_are_read_in_any_spelling() {
    for spelling in ["field", "TextField", "text_field", "XCUIElementTypeTextField"] {
        assert_eq!(spelling.parse(), Ok(Role::Field));
    }
    assert!("knob".parse::<Role>().unwrap_err().to_string().contains("use one of: button, text"));
}

#[test]
fn a_text_past_the_cut_of_a_long_label_is_still_shown() {
    let label = format!("Ada, {}, 12 replies", "word ".repeat(50));
    let post = cell([caption("Ada"), text("12 replies", [300, 16, 90, 20])]).label(&label);
    assert!(body(&list("Feed", [post]))[0].ends_with("… | 12 replies"));
}

#[test]
fn a_row_that_leads_on_and_has_a_switch_is_two_things() {
    let knob = node("Switch", [300, 12, 63, 28]).label("Alarm").value("0");
    let row = cell([caption("Alarm"), knob, node("Image", [380, 20, 7, 12]).id("chevron.forward")]);
    assert_eq!(body(&list("Clock", [row])), ["cell Alarm [opens]", "switch Alarm =off"]);
}

#[test]
fn a_plain_view_with_a_chevron_is_a_row() {
    let chevron = node("Image", [380, 320, 7, 12]).id("chevron.forward");
    let inside = [text("Ridge Loop", [20, 316, 150, 20]), text("8.4 km", [300, 316, 60, 20]), chevron];
    let screen = app([node("Other", [0, 300, 402, 52]).label("Ridge Loop 8.4 km").with(inside)]).lean();
    assert_eq!(body(&screen), ["cell Ridge Loop | 8.4 km [opens]"]);
    assert!(named(&screen, "Ridge Loop").navigates);
}

#[test]
fn a_menu_button_is_one_with_its_nameless_inside() {
    let frame = [115, 600, 66, 30];
    let menu =
        |inside: Node| app([button("Boost", frame).with([node("Button", frame).with([inside])])]).lean();
    assert_eq!(body(&menu(text("123", [150, 608, 23, 15]))), ["button Boost | 123"]);
    assert_eq!(body(&menu(node("Image", [125, 608, 21, 16]).label("arrow.2"))), ["button Boost"]);
}

#[test]
fn a_header_that_is_reported_twice_leaves_no_empty_item() {
    let sort = || button("Sort", [300, 310, 80, 40]);
    let list =
        node("Table", FULL).with([node("Other", [0, 300, 402, 60]).id("header").with([sort()]), sort()]);
    assert_eq!(body(&app([list]).lean()), ["button Sort"]);
}

fn row_of(texts: [&str; 3]) -> ios_screen::Screen {
    let texts = texts.into_iter().zip(0..).map(|(label, at)| text(label, [134 * at, 200, 134, 60]));
    app([node("Table", FULL).with([node("Cell", [0, 200, 402, 60]).with(texts)])]).lean()
}

#[test]
fn a_row_is_touched_on_the_text_that_names_it() {
    let screen = row_of(["Day", "Week", "Month"]);
    let row = named(&screen, "Day");
    assert!(touch(row).x < 134.0 && touch(&screen.part_saying(row, "month").unwrap()).x > 268.0);
    assert_eq!(screen.part_saying(row, "Day"), None);
}

#[test]
fn a_rows_value_is_kept_though_its_name_has_the_same_word() {
    assert_eq!(named(&row_of(["Shampoo 2 in 1", "1", "Paid"]), "Shampoo 2 in 1").details, ["1", "Paid"]);
}

#[test]
fn a_count_of_one_is_no_selection_where_the_traits_say_so() {
    for (traits, is_selected) in [("Button", false), ("Selected, Button", true), ("", true)] {
        let screen = app([button("Comments", [20, 200, 100, 44]).value("1").set("traits", traits)]).lean();
        let button = named(&screen, "Comments");
        assert_eq!((button.selected, button.value.is_none()), (is_selected, is_selected), "{traits}");
    }
}

#[test]
fn a_caption_that_follows_its_control_names_that_one() {
    let pair =
        |day: &str, x: i32| [node("Switch", [x, 200, 51, 31]).value("0"), text(day, [x + 56, 205, 50, 20])];
    let days = || [("Mon", 10), ("Tue", 140), ("Wed", 270)].into_iter();
    let wrapped = app(days().map(|(day, x)| node("Other", [x, 200, 120, 31]).with(pair(day, x))));
    for screen in [wrapped.lean(), app(days().flat_map(|(day, x)| pair(day, x))).lean()] {
        let found =
            ios_screen::locate(&screen, &Default::default(), &"Tue".into(), |it| it.role.is_control());
        assert_eq!(found.unwrap().element.rect.x, 140.0);
    }
}

#[test]
fn a_text_in_a_disabled_view_is_disabled() {
    let save = node("Other", [20, 200, 100, 44]).label("Save").set("enabled", "false");
    let screen = app([save.with([text("Save", [30, 210, 60, 20])])]).lean();
    assert!(!named(&screen, "Save").enabled);
}
