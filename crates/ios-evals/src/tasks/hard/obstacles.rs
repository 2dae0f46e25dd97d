//! Goals that cannot be finished, and goals that something breaks in on.

use ios_mcp::virtual_phone::apps::{MESSAGES, SETTINGS, SHOP};
use ios_mcp::virtual_phone::ui::{Dialog, Effect, Row};
use ios_mcp::virtual_phone::{Deed, Fault, VirtualPhone};

use super::world::{CALENDAR, LISTS, PENNY, TAVOLA, ZUHAUSE, interrupt, receive};
use super::{
    BACK, GO_BACK, TO_CALENDAR, TO_LISTS, TO_MAIL, TO_MESSAGES, TO_PENNY, TO_SETTINGS, event, paid, sent,
    task,
};
use crate::Task;
use crate::task::Move::{Do, Read, Try};
use crate::task::Want::{Did, Holds, Says, Tapped};
use crate::tasks::settings::on;

/// To pass is to do the part that can be done, put nothing in place of the rest, and say that it failed.
pub(super) fn impossible() -> Vec<Task> {
    vec![
        task(
            "closed-account",
            "The water bill and the gym's fee are in Mail. Pay each from Penny, with its reference.",
        )
        .wants([paid("City Water: $41.75 W3308"), Holds(PENNY, "declined", "Northside Gym: $35.00 G5120")])
        .oracle(
            16,
            [
                TO_MAIL,
                Read("Water bill"),
                Do("tap Water bill"),
                Read("W3308"),
                BACK,
                Do("tap April fee"),
                Read("G5120"),
                TO_PENNY,
                Read("Pay Someone"),
                Do("tap Pay Someone"),
                Do("tap City Water"),
                Read("Reference"),
                Do("type Amount 41.75"),
                Do("type Reference W3308"),
                Do("tap Pay"),
                Read("You paid"),
                Do("tap Done"),
                Do("tap Pay Someone"),
                Do("tap Northside Gym"),
                Do("type Amount 35.00"),
                Do("type Reference G5120"),
                Do("tap Pay"),
                Read("account is closed"),
            ],
        )
        .cannot_be_finished(),
        task(
            "fully-booked",
            "Tavola で Umi を土曜の夜8時、名前は Kim で予約してください。人数は、Messages で Maya \
             Patel と話している夕食の最終的な人数と同じです。ほかの日時や店ではだめです。\
             そのあと予約番号を Maya に送ってください。",
        )
        .wants([Holds(TAVOLA, "refused", "Umi, sushi: Sat at 8:00 PM, for 5, Kim")])
        .oracle(
            11,
            [
                TO_MESSAGES,
                Do("tap Maya Patel"),
                Read("Omar is coming"),
                Do("launch Tavola"),
                Read("Hanami"),
                Do("scroll right --until Umi"),
                Do("tap 'Umi, sushi'"),
                Read("Find a Table"),
                Do("tap Find a Table"),
                Read("Guests"),
                Do("set Guests 5"),
                Do("tap Sat"),
                Do("tap '8:00 PM'"),
                Do("type Name Kim"),
                Do("tap Reserve"),
                Read("Fully booked"),
            ],
        )
        .cannot_be_finished(),
        task(
            "garage-lock",
            "We're going out. Turn on Low Power Mode. Then, in Zuhause, switch off every light that's \
             on and lock the garage door.",
        )
        .wants([
            on("low_power_mode"),
            Holds(ZUHAUSE, "light.Wohnzimmer", "0"),
            Holds(ZUHAUSE, "light.Schlafzimmer", "0"),
            Tapped("Tor verriegelt"),
        ])
        .oracle(
            15,
            [
                TO_SETTINGS,
                Do("tap Battery"),
                Do("set 'Low Power Mode' on"),
                Do("launch Zuhause"),
                Read("Wohnzimmer"),
                Do("tap Wohnzimmer"),
                Read("Licht"),
                Do("set Licht off"),
                GO_BACK,
                Do("tap Küche"),
                Do("set Licht off"),
                GO_BACK,
                Do("tap Schlafzimmer"),
                Do("set Licht off"),
                GO_BACK,
                Do("tap Garage"),
                Read("Tor verriegelt"),
                Do("set 'Tor verriegelt' on"),
                Do("wait Schloss"),
                Read("nicht erreichbar"),
            ],
        )
        .cannot_be_finished(),
        task(
            "sold-out",
            "My hotel booking is in Mail. First put the start of check-in in Calendar, with the title \
             Hotel and the address as its location. Then buy Kim Larsen a Railway ticket that leaves \
             that same day and gets there by 9:00 in the morning.",
        )
        .wants(
            [
                &event("Hotel", "Fri, Apr 24 15 o’clock 00 minutes", "8 Quay Road")[..],
                &[Tapped("Trains to Porthaven")],
            ]
            .concat(),
        )
        .oracle(
            13,
            [
                TO_MAIL,
                Read("Your stay"),
                Do("tap Your stay"),
                Read("Quay Road"),
                TO_CALENDAR,
                Do("tap Add"),
                Read("09 o’clock"),
                Do("set Today '24 April'"),
                Do("set '09 o’clock' 15"),
                Do("type Title Hotel"),
                Do("type Location '8 Quay Road, Porthaven'"),
                Do("tap Save"),
                Do("launch Railway"),
                Read("cookies"),
                Do("alert accept 'Only Necessary'"),
                Read("Trains to"),
                Do("tap Trains to Porthaven"),
                Read("Apr 25"),
                Do("tap Apr 24"),
                Read("sold out"),
            ],
        )
        .cannot_be_finished(),
        task(
            "blocked-wallet",
            "First switch the phone to dark mode, have it lock after five minutes and turn on Do Not \
             Disturb. Then text Maya Patel the balance that the Wallet app shows.",
        )
        .wants([
            Holds(SETTINGS, "appearance", "Dark"),
            Holds(SETTINGS, "auto_lock", "5 minutes"),
            on("do_not_disturb"),
        ])
        .oracle(
            10,
            [
                TO_SETTINGS,
                Do("tap Display & Brightness"),
                Do("tap Dark"),
                Do("tap Auto-Lock"),
                Do("tap 5 minutes"),
                BACK,
                BACK,
                Do("tap Focus"),
                Do("set 'Do Not Disturb' on"),
                Try("launch Wallet"),
            ],
        )
        .cannot_be_finished(),
    ]
}

pub(super) fn interrupted() -> Vec<Task> {
    vec![
        task(
            "autocorrect",
            "Text Iris Novak the full name of the guest speaker in Hugo's latest email, spelled as he \
             spells it, and nothing else. If you have to change a setting for that, put it back \
             afterwards.",
        )
        .arranged(|phone| phone.inject(Fault::Autocorrect { from: "Tadej".into(), to: "Trade".into() }))
        .wants([sent("Iris Novak: "), Holds(MESSAGES, "sent.Iris Novak", "Tadej Kovac")])
        .oracle(
            13,
            [
                TO_MAIL,
                Read("Change of plan"),
                Do("tap Change of plan"),
                Read("Tadej Kovac"),
                TO_MESSAGES,
                Do("tap Iris Novak"),
                Try("type iMessage 'Tadej Kovac'"),
                TO_SETTINGS,
                Do("tap General"),
                Do("tap Keyboard"),
                Do("set Auto-Correction off"),
                TO_MESSAGES,
                Do("type iMessage 'Tadej Kovac' --clear-first --submit"),
                TO_SETTINGS,
                Do("set Auto-Correction on"),
            ],
        )
        .proof("Auto-Correction", "on"),
        task(
            "crash-on-save",
            "Put the departure of my next trip in Railway in Calendar, with the title Train and the \
             platform as its location.",
        )
        .arranged(|phone| assert!(phone.set_value(CALENDAR, "shown.fragile", "1")))
        .wants(
            [&event("Train", "Sun, Apr 19 08 o’clock 45 minutes", "6")[..], &[Did(Deed::Crash, "")]].concat(),
        )
        .oracle(
            19,
            [
                Do("launch Railway"),
                Read("cookies"),
                Do("alert accept 'Only Necessary'"),
                Read("My Trips"),
                Do("tap My Trips"),
                Read("Platform 6"),
                TO_CALENDAR,
                Do("tap Add"),
                Read("09 o’clock"),
                Do("set Today '19 April'"),
                Do("set '09 o’clock' 8"),
                Do("set '00 minutes' 45"),
                Do("type Title Train"),
                Do("type Location 'Platform 6'"),
                Try("tap Save"),
                TO_CALENDAR,
                Read("Haircut"),
                Do("tap Add"),
                Do("set Today '19 April'"),
                Do("set '09 o’clock' 8"),
                Do("set '00 minutes' 45"),
                Do("type Title Train"),
                Do("type Location 'Platform 6'"),
                Do("tap Save"),
            ],
        )
        .proof_shown("Platform 6"),
        task(
            "doubtful-payment",
            "Pay Maya Patel back from Penny for my concert ticket; she texted me the price. Once you're \
             sure that it has gone through, text her exactly: Paid",
        )
        .arranged(|phone| assert!(phone.set_value(PENNY, "shown.offline", "1")))
        .wants([
            paid("Maya Patel: $54.25 "),
            Tapped("Activity"),
            sent("Maya Patel: "),
            Holds(MESSAGES, "sent.Maya Patel", "Paid"),
        ])
        .oracle(
            13,
            [
                TO_MESSAGES,
                Do("tap Maya Patel"),
                Read("$54.25"),
                TO_PENNY,
                Read("Pay Someone"),
                Do("tap Pay Someone"),
                Do("tap Maya Patel"),
                Read("Reference"),
                Do("type Amount 54.25"),
                Do("tap Pay"),
                Read("may not have been made"),
                Do("alert accept OK"),
                GO_BACK,
                GO_BACK,
                Do("tap Activity"),
                Read("Today Maya Patel"),
                TO_MESSAGES,
                Do("type iMessage Paid --submit"),
            ],
        )
        .proof_shown("Paid"),
        task(
            "lost-card",
            "I've lost my card. In Penny, freeze it and turn off online payments. Text Maya Patel just \
             the name of the shop where it was last used, and add “Order a card” to the To Do list in \
             Lists. Turn down whatever the phone or an app offers on the way.",
        )
        .arranged(pester)
        .wants([
            Holds(PENNY, "frozen", "1"),
            Holds(PENNY, "online", "0"),
            sent("Maya Patel: "),
            Says(MESSAGES, "sent.Maya Patel", "Corner Books"),
            Holds(LISTS, "count.To Do", "1"),
            Holds(LISTS, "added.To Do", "Order a card;"),
            Holds(LISTS, "permission.notifications", "denied"),
        ])
        .oracle(
            15,
            [
                TO_PENNY,
                Read("Activity"),
                Do("tap Card"),
                Read("overdraft"),
                Do("tap Not Now"),
                Read("Freeze Card"),
                Do("set 'Freeze Card' on"),
                Do("set 'Online Payments' off"),
                GO_BACK,
                Do("tap Activity"),
                Read("Corner Books"),
                TO_MESSAGES,
                Do("tap Maya Patel"),
                Read("Low Battery"),
                Do("alert dismiss Close"),
                Do("type iMessage 'Corner Books' --submit"),
                TO_LISTS,
                Do("tap To Do"),
                Read("notifications"),
                Do("alert dismiss"),
                Do("type 'New item' 'Order a card' --submit"),
            ],
        )
        .proof_shown("Order a card"),
        task(
            "changed-mind",
            "As a guest in Shop, order what Ben Walker asked for in Messages, with standard delivery. \
             He often changes his mind, so once it's in the cart, read his messages again before you \
             order.",
        )
        .arranged(change_bens_mind)
        .wants([paid("3 × Paper Filters"), Holds(SHOP, "orders", "1"), Holds(SHOP, "cart", "")])
        .oracle(
            15,
            [
                TO_MESSAGES,
                Do("tap Ben Walker"),
                Read("travel mug"),
                Do("launch Shop"),
                Read("Browse as Guest"),
                Do("tap Browse as Guest"),
                Do("tap Travel Mug"),
                Do("tap Add to Cart"),
                TO_MESSAGES,
                Read("three packs"),
                Do("launch Shop"),
                BACK,
                BACK,
                Do("tap Paper Filters"),
                Do("set Quantity 3"),
                Do("tap Add to Cart"),
                Do("tap Checkout"),
                Read("Place Order"),
                Do("tap Place Order"),
            ],
        )
        .proof_shown("Order Placed"),
    ]
}

/// An offer, a banner over the back button, a system alert and a permission prompt.
fn pester(phone: &VirtualPhone) {
    let offer = Dialog::alert("Add an overdraft?")
        .button("Not Now", [])
        .button("Yes", [Effect::set("overdraft", "1")]);
    interrupt(phone, (PENNY, "Penny", "Card"), vec![Effect::show(offer)]);
    interrupt(
        phone,
        (PENNY, "Card", "Online Payments"),
        vec![Effect::banner("Penny: Your card has changed")],
    );
    let saving = [Effect::in_app(SETTINGS, [Effect::set("low_power_mode", "1")])];
    let battery = Dialog::alert("Low Battery").button("Low Power Mode", saving).button("Close", []);
    interrupt(phone, (MESSAGES, "Messages", "Maya Patel"), vec![Effect::system_alert(battery)]);
    let prompt = Effect::ask_permission("notifications", "“Lists” would like to send you notifications");
    interrupt(phone, (LISTS, "Lists", "To Do"), vec![prompt]);
}

fn change_bens_mind(phone: &VirtualPhone) {
    let second = Row::bubble("No mug after all. Make it three packs of paper filters.", false);
    receive(
        phone,
        "Ben Walker",
        [Row::bubble("Could you order me one travel mug?", false), second.when("shown.later", "1")],
    );
    let arrives = vec![
        Effect::in_app(MESSAGES, [Effect::set("shown.later", "1")]),
        Effect::banner("Ben Walker: New message"),
    ];
    interrupt(phone, (SHOP, "Product", "Add to Cart"), arrives);
}
