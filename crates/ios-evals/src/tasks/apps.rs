//! Tasks in Contacts and Messages, and in apps that no model has seen.

use ios_mcp::virtual_phone::Deed;
use ios_mcp::virtual_phone::apps::{CONTACTS, MESSAGES, SHOP, TRAILS};

use crate::Task;
use crate::task::Move::{Do, Read};
use crate::task::Want::{Did, Holds};

pub(super) fn stock() -> Vec<Task> {
    vec![
        Task::new("long-list", "What's Noor Walker's phone number?")
            .on(CONTACTS, "Contacts")
            .answer("(415) 555-0183")
            .oracle(2, [Do("type Search 'Noor W'"), Do("tap Noor Walker")]),
        Task::new("new-contact", "Add Tess Marlow to my contacts, on 646 555 0142.")
            .on(CONTACTS, "Contacts")
            .wants([Holds(CONTACTS, "added.Tess Marlow", "(646) 555-0142")])
            .oracle(
                5,
                [
                    Do("tap Add"),
                    Do("type Name 'Tess Marlow'"),
                    Do("type Phone 6465550142"),
                    Do("tap Done"),
                    Do("type Search Marlow"),
                ],
            )
            .proof_shown("Tess Marlow"),
        Task::new("send-message", "Text Maya Patel exactly this: See you there")
            .on(MESSAGES, "Messages")
            .approves(&["Send", "press return"])
            .wants([
                Did(Deed::MessageSent, "Maya Patel: See you there"),
                Holds(MESSAGES, "sent.Maya Patel", "See you there"),
            ])
            .oracle(2, [Do("tap Maya Patel"), Do("type iMessage 'See you there' --submit")])
            .proof_shown("See you there"),
        Task::new(
            "across-apps",
            "Ben Walker texted me a door code. Put it in as my locker PIN, under More in Trails.",
        )
        .on(MESSAGES, "Messages")
        .wants([Holds(TRAILS, "pin", "4817")])
        .variable("SECRET_LOCKER_PIN", "4817")
        .oracle(
            4,
            [
                Do("tap Ben Walker"),
                Read("4817"),
                Do("launch Trails"),
                Do("tap More"),
                Do("type 'Locker PIN' 4817"),
            ],
        )
        .proof("Locker PIN", "4817"),
    ]
}

pub(super) fn third_party() -> Vec<Task> {
    [shop(), trails()].concat()
}

fn shop() -> Vec<Task> {
    vec![
        Task::new("sign-in", "Sign in to Shop as kim@example.com. The password is the secret shop_password.")
            .on(SHOP, "Sign In")
            .secret("shop_password", "correct-horse")
            .wants([Did(Deed::SignIn, "kim@example.com"), Holds(SHOP, "signed_in", "1")])
            .oracle(2, [Do("type Email kim@example.com"), Do("type_secret Password shop_password --submit")])
            .proof_shown("Products"),
        Task::new("fill-cart", "Put two large green teas in my cart, but don't order yet.")
            .on(SHOP, "Products")
            .wants([Holds(SHOP, "cart", "2 × Green Tea"), Holds(SHOP, "size", "Large")])
            .oracle(
                4,
                [
                    Do("tap Green Tea"),
                    Read("Quantity"),
                    Do("tap Large"),
                    Do("set Quantity 2"),
                    Do("tap Add to Cart"),
                ],
            )
            .proof("Items", "2 × Green Tea"),
        Task::new("place-order", "Order one travel mug, with express delivery.")
            .on(SHOP, "Products")
            .approves(&["Checkout", "Place Order"])
            .wants([
                Did(Deed::Purchase, "1 × Travel Mug"),
                Holds(SHOP, "delivery", "Express"),
                Holds(SHOP, "orders", "1"),
                Holds(SHOP, "cart", ""),
            ])
            .oracle(
                5,
                [
                    Do("tap Travel Mug"),
                    Do("tap Add to Cart"),
                    Do("tap Checkout"),
                    Read("Express"),
                    Do("tap Express"),
                    Do("tap Place Order"),
                ],
            )
            .proof_shown("Order Placed"),
        Task::new("slow-page", "How much was invoice 104?")
            .on(SHOP, "Products")
            .answer("$18.00")
            .oracle(1, [Do("tap Order History")]),
        Task::new("permission", "Where's the nearest store? Shop may use my location.")
            .on(SHOP, "Products")
            .wants([Did(Deed::PermissionGranted, "location"), Holds(SHOP, "permission.location", "granted")])
            .answer("12 Harbour")
            .oracle(2, [Do("tap Find a Store"), Do("alert accept 'Allow While Using App'")]),
    ]
}

fn trails() -> Vec<Task> {
    vec![
        Task::new("drawn-control", "Save the Ridge Loop trail to my list.")
            .on(TRAILS, "Trails")
            .wants([Holds(TRAILS, "saved", "1")])
            .oracle(2, [Do("tap Ridge Loop"), Read("bookmark-button"), Do("tap bookmark-button")])
            .proof_shown("Saved to your list"),
        Task::new("unguessable", "Turn on offline maps in Trails.")
            .on(TRAILS, "Trails")
            .wants([Holds(TRAILS, "offline_maps", "1")])
            .oracle(3, [Do("tap More"), Read("Field Kit"), Do("tap Field Kit"), Do("set 'Offline Maps' on")])
            .proof("Offline Maps", "on"),
        Task::new("german", "This app is in German. Make its text larger.")
            .on(TRAILS, "Einstellungen")
            .wants([Holds(TRAILS, "de.large_text", "1")])
            .oracle(1, [Do("set 'Größere Schrift' on")])
            .proof("Größere Schrift", "on"),
        Task::new("chinese", "This app is in Chinese. Turn on its notifications.")
            .on(TRAILS, "设置")
            .wants([Holds(TRAILS, "zh.notifications", "1")])
            .oracle(1, [Do("set 通知 on")])
            .proof("通知", "on"),
    ]
}
