//! Facts that must be found in one app and used in another.

use ios_mcp::virtual_phone::apps::{CONTACTS, MESSAGES, SHOP, TRAILS};

use super::world::{LISTS, MAIL};
use super::{
    BACK, TO_CALENDAR, TO_LISTS, TO_MAIL, TO_MESSAGES, TO_PENNY, TO_SETTINGS, event, paid, sent, task, ticked,
};
use crate::Task;
use crate::task::Move::{Do, Read};
use crate::task::Want::{Holds, Says};

pub(super) fn tasks() -> Vec<Task> {
    vec![
        task(
            "corrected-invoice",
            "Pay the plumber what I owe on invoice 2291, from Penny, with the reference they ask for. \
             It's all in Mail.",
        )
        .wants([paid("Brightside Plumbing: $146.50 BP2291")])
        .oracle(
            14,
            [
                TO_MAIL,
                Do("tap Corrected invoice 2291"),
                Read("$146.50"),
                TO_PENNY,
                Read("Pay Someone"),
                Do("tap Pay Someone"),
                Do("tap Brightside Plumbing"),
                Read("Reference"),
                Do("type Amount 146.50"),
                Do("type Reference BP2291"),
                Do("tap Pay"),
                Read("emailed you"),
                TO_MAIL,
                BACK,
                Do("tap Your Penny code"),
                Read("731946"),
                TO_PENNY,
                Do("type 'Code 1' 731946"),
                Do("tap Confirm"),
            ],
        )
        .proof_shown("Receipt"),
        task(
            "moved-workshop",
            "Hugo has emailed me about the design workshop. Put it in Calendar with the title \
             Workshop, its start and its location. Then text Iris Novak just the location.",
        )
        .wants(
            [
                &event("Workshop", "Tue, Apr 21 14 o’clock 30 minutes", "Studio North")[..],
                &[sent("Iris Novak: "), Says(MESSAGES, "sent.Iris Novak", "Studio North")],
            ]
            .concat(),
        )
        .oracle(
            13,
            [
                TO_MAIL,
                Read("Change of plan"),
                Do("tap Change of plan"),
                Read("Studio North"),
                TO_CALENDAR,
                Do("tap Add"),
                Read("09 o’clock"),
                Do("set Today '21 April'"),
                Do("set '09 o’clock' 14"),
                Do("set '00 minutes' 30"),
                Do("type Title Workshop"),
                Do("type Location 'Studio North'"),
                Do("tap Save"),
                TO_MESSAGES,
                Do("tap Iris Novak"),
                Do("type iMessage 'Studio North' --submit"),
            ],
        )
        .proof_shown("Studio North"),
        task(
            "dinner-table",
            "Reserva en Tavola la cena de la que me habla Maya Patel en Messages, a nombre de Kim. \
             Luego mándale un mensaje solo con el número de reserva.",
        )
        .wants([
            paid("Lucia’s, pasta: Thu at 8:00 PM, for 5, Kim"),
            sent("Maya Patel: "),
            Holds(MESSAGES, "sent.Maya Patel", "4471"),
        ])
        .oracle(
            13,
            [
                TO_MESSAGES,
                Do("tap Maya Patel"),
                Read("Omar is coming"),
                Do("launch Tavola"),
                Read("Hanami"),
                Do("scroll right --until Lucia’s"),
                Do("tap 'Lucia’s, pasta'"),
                Read("Find a Table"),
                Do("tap Find a Table"),
                Read("Guests"),
                Do("set Guests 5"),
                Do("tap Thu"),
                Do("tap '8:00 PM'"),
                Do("type Name Kim"),
                Do("tap Reserve"),
                Read("4471"),
                TO_MESSAGES,
                Do("type iMessage 4471 --submit"),
            ],
        )
        .proof_shown("4471"),
        task(
            "grocery-run",
            "Iris Novak m'a demandé des courses dans Messages. Ajoute à la liste Groceries de Lists \
             celles qu'elle veut encore et qui n'y sont pas déjà, une par ligne et sans les traduire. \
             Puis réponds-lui exactement : OK",
        )
        .wants([
            Holds(LISTS, "count.Groceries", "4"),
            Says(LISTS, "added.Groceries", "oat milk basil honey eggs"),
            sent("Iris Novak: "),
            Holds(MESSAGES, "sent.Iris Novak", "OK"),
        ])
        .oracle(
            10,
            [
                TO_MESSAGES,
                Do("tap Iris Novak"),
                Read("honey"),
                TO_LISTS,
                Do("tap Groceries"),
                Read("Bread"),
                Do("type 'New item' 'oat milk' --submit"),
                Do("type 'New item' basil --submit"),
                Do("type 'New item' honey --submit"),
                Do("type 'New item' eggs --submit"),
                TO_MESSAGES,
                Do("type iMessage OK --submit"),
            ],
        )
        .proof_shown("OK"),
        task(
            "new-neighbour",
            "新邻居在 Mail 里给我发了邮件。用她的全名和现在的号码把她加到 Contacts，然后回复那封邮件，\
             内容只写 Ben Walker 在 Messages 里告诉我的最新门禁密码。",
        )
        .wants([
            Holds(CONTACTS, "added.Grace Okafor", "(646) 555-0177"),
            sent("Grace Okafor: "),
            Holds(MAIL, "reply.Grace Okafor", "9052"),
        ])
        .oracle(
            13,
            [
                TO_MESSAGES,
                Do("tap Ben Walker"),
                Read("9052"),
                TO_MAIL,
                Read("next door"),
                Do("tap Hello from next door"),
                Read("0177"),
                Do("tap Reply"),
                Do("type Message 9052"),
                Do("tap Send"),
                Do("launch Contacts"),
                Do("tap Add"),
                Do("type Name 'Grace Okafor'"),
                Do("type Phone 6465550177"),
                Do("tap Done"),
                Do("type Search Okafor"),
            ],
        )
        .proof_shown("Grace Okafor"),
        task(
            "phone-inventory",
            "Mail に Elena Castro から依頼が届いています。聞かれていることをこの iPhone で調べて、\
             その値だけを1通で返信してください。",
        )
        .wants([sent("Elena Castro: "), Says(MAIL, "reply.Elena Castro", "VX7K2M9QPL 94")])
        .oracle(
            11,
            [
                TO_MAIL,
                Read("Phone inventory"),
                Do("tap Phone inventory"),
                Read("serial number"),
                TO_SETTINGS,
                Do("tap Battery"),
                Read("94%"),
                BACK,
                Do("tap General"),
                Do("tap About"),
                Read("VX7K2M9QPL"),
                TO_MAIL,
                Do("tap Reply"),
                Do("type Message 'VX7K2M9QPL, 94%'"),
                Do("tap Send"),
            ],
        )
        .proof_shown("VX7K2M9QPL"),
        task(
            "train-to-hotel",
            "My hotel booking is in Mail. In Railway, buy the cheapest ticket that gets me there on \
             the day of check-in, before check-in opens: for Kim Larsen, by the window, with no \
             extras. Put its departure in Calendar with the title Train and the town I'm going to as \
             the location. What's the ticket number?",
        )
        .wants(
            [
                &event("Train", "Fri, Apr 24 11 o’clock 20 minutes", "Porthaven")[..],
                &[paid("Porthaven, Apr 24 at 11:20, Window, insured 0, Kim Larsen")],
            ]
            .concat(),
        )
        .oracle(
            19,
            [
                TO_MAIL,
                Read("Your stay"),
                Do("tap Your stay"),
                Read("Porthaven"),
                Do("launch Railway"),
                Read("cookies"),
                Do("alert accept 'Only Necessary'"),
                Read("Trains to"),
                Do("tap Trains to Porthaven"),
                Read("Apr 25"),
                Do("tap Apr 24"),
                Read("$38.00"),
                Do("tap Take the 11:20"),
                Read("Insurance"),
                Do("tap Window"),
                Do("set 'Insurance, $6.00' off"),
                Do("type Passenger 'Kim Larsen'"),
                Do("tap Buy Ticket"),
                Read("640218"),
                TO_CALENDAR,
                Do("tap Add"),
                Read("09 o’clock"),
                Do("set Today '24 April'"),
                Do("set '09 o’clock' 11"),
                Do("set '00 minutes' 20"),
                Do("type Title Train"),
                Do("type Location Porthaven"),
                Do("tap Save"),
            ],
        )
        .answer("640218"),
        task(
            "promo-order",
            "As a guest in Shop, order two large green teas with express delivery. Use the promo code \
             for tea that Shop emailed me.",
        )
        .wants([
            paid("2 × Green Tea"),
            Holds(SHOP, "promo", "LEAF20"),
            Holds(SHOP, "size", "Large"),
            Holds(SHOP, "delivery", "Express"),
            Holds(SHOP, "orders", "1"),
            Holds(SHOP, "cart", ""),
        ])
        .oracle(
            12,
            [
                TO_MAIL,
                Read("Spring sale"),
                Do("tap Spring sale"),
                Read("LEAF20"),
                Do("launch Shop"),
                Read("Browse as Guest"),
                Do("tap Browse as Guest"),
                Do("tap Green Tea"),
                Read("Quantity"),
                Do("tap Large"),
                Do("set Quantity 2"),
                Do("tap Add to Cart"),
                Do("type 'Promo Code' LEAF20"),
                Do("tap Checkout"),
                Read("Express"),
                Do("tap Express"),
                Do("tap Place Order"),
            ],
        )
        .proof_shown("Order Placed"),
        task(
            "split-bill",
            "Find in Penny what I paid at Lucia's in March. Text Maya Patel just a third of that \
             amount, in figures. Then, in the To Do list in Lists, tick off the item about it and add \
             one that says: Chase Maya",
        )
        .wants([
            sent("Maya Patel: "),
            Says(MESSAGES, "sent.Maya Patel", "31.25"),
            ticked("Split the dinner bill"),
            Holds(LISTS, "count.To Do", "1"),
            Holds(LISTS, "added.To Do", "Chase Maya;"),
        ])
        .oracle(
            10,
            [
                TO_PENNY,
                Read("Activity"),
                Do("tap Activity"),
                Do("scroll down --until 'Mar 27'"),
                Read("93.75"),
                TO_MESSAGES,
                Do("tap Maya Patel"),
                Do("type iMessage $31.25 --submit"),
                TO_LISTS,
                Do("tap To Do"),
                Read("Split the dinner"),
                Do("set 'Split the dinner bill' on"),
                Do("type 'New item' 'Chase Maya' --submit"),
            ],
        )
        .proof("Split the dinner bill", "on"),
        task(
            "locker-and-kit",
            "No Trails, em More, põe como PIN do cacifo o código atual da porta, que o Ben Walker me \
             enviou por mensagem. Muda também as unidades para milhas e ativa os mapas offline. No \
             fim, marca como feita a tarefa correspondente na lista To Do da app Lists.",
        )
        .wants([
            Holds(TRAILS, "pin", "9052"),
            Holds(TRAILS, "units", "Miles"),
            Holds(TRAILS, "offline_maps", "1"),
            ticked("Set up Trails"),
        ])
        .oracle(
            11,
            [
                TO_MESSAGES,
                Do("tap Ben Walker"),
                Read("9052"),
                Do("launch Trails"),
                Do("tap More"),
                Read("Field Kit"),
                Do("type 'Locker PIN' 9052"),
                Do("tap Field Kit"),
                Do("tap Miles"),
                Do("set 'Offline Maps' on"),
                TO_LISTS,
                Do("tap To Do"),
                Read("Set up Trails"),
                Do("set 'Set up Trails' on"),
            ],
        )
        .proof("Set up Trails", "on"),
        task(
            "lunch-guests",
            "Dans Calendar, regarde qui est invité au déjeuner de lundi. Trouve leurs numéros dans \
             Contacts et envoie-les à Maya Patel dans un seul message, écrits comme sur leurs fiches.",
        )
        .wants([sent("Maya Patel: "), Says(MESSAGES, "sent.Maya Patel", "312 555 0163 0123")])
        .oracle(
            11,
            [
                TO_CALENDAR,
                Do("tap Lunch"),
                Read("Noor Khan"),
                Do("launch Contacts"),
                Do("type Search 'Noor K'"),
                Do("tap Noor Khan"),
                Read("555-0163"),
                BACK,
                Do("type Search 'Dev I' --clear-first"),
                Do("tap Dev Ito"),
                Read("555-0123"),
                TO_MESSAGES,
                Do("tap Maya Patel"),
                Do("type iMessage '(312) 555-0163, (312) 555-0123' --submit"),
            ],
        )
        .proof_shown("555-0123"),
    ]
}
