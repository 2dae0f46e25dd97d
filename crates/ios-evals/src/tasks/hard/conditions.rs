//! Goals in which what is read decides what is done.

use ios_mcp::virtual_phone::Deed;
use ios_mcp::virtual_phone::apps::{MESSAGES, SETTINGS};

use super::world::{LISTS, PENNY, ZUHAUSE};
use super::{
    BACK, GO_BACK, TO_CALENDAR, TO_LISTS, TO_MAIL, TO_MESSAGES, TO_PENNY, TO_SETTINGS, paid, sent, task,
    ticked,
};
use crate::Task;
use crate::task::Move::{self, Do, Read};
use crate::task::Want::{Did, Holds};
use crate::tasks::settings::on;

const WARMER: Move = Do("tap Increment");

pub(super) fn tasks() -> Vec<Task> {
    vec![
        task(
            "unpaid-bill",
            "City Power and City Water have each emailed me a bill. Pay from Penny whichever of the \
             two I haven't paid yet, with its reference.",
        )
        .wants([paid("City Water: $41.75 W3308")])
        .oracle(
            11,
            [
                TO_PENNY,
                Read("Activity"),
                Do("tap Activity"),
                Read("P7714"),
                TO_MAIL,
                Do("tap Water bill"),
                Read("W3308"),
                TO_PENNY,
                GO_BACK,
                Do("tap Pay Someone"),
                Do("tap City Water"),
                Read("Reference"),
                Do("type Amount 41.75"),
                Do("type Reference W3308"),
                Do("tap Pay"),
            ],
        )
        .proof_shown("Receipt"),
        task(
            "rain-check",
            "Schau in Skies nach, ob es am Tag und am Ort meiner Wanderung aus Calendar regnet. Wenn \
             ja, lösche den Termin und schreib dem Gast in Messages genau „Fällt aus“. Wenn nicht, \
             schreib ihm genau „Bis dann“.",
        )
        .wants([
            Did(Deed::Delete, "Hike"),
            sent("Leo Rossi: "),
            Holds(MESSAGES, "sent.Leo Rossi", "Fällt aus"),
        ])
        .oracle(
            11,
            [
                TO_CALENDAR,
                Do("tap Hike"),
                Read("Windermoor"),
                Do("launch Skies"),
                Read("Forecast for"),
                Do("scroll right --until Windermoor"),
                Do("tap Windermoor"),
                Read("Rain, 7°C"),
                TO_CALENDAR,
                Do("tap Delete Event"),
                Do("alert accept Delete"),
                TO_MESSAGES,
                Do("tap Leo Rossi"),
                Do("type iMessage 'Fällt aus' --submit"),
            ],
        )
        .proof_shown("Fällt aus"),
        task(
            "dry-trip",
            "My hotel booking is in Mail. If Skies has rain there on the day I check in, add Umbrella \
             to my Packing list in Lists, and tick off Boots. Otherwise add Sunglasses. Either way, \
             tick off Passport and Charger.",
        )
        .wants([
            Holds(LISTS, "count.Packing", "1"),
            Holds(LISTS, "added.Packing", "Sunglasses;"),
            ticked("Passport"),
            ticked("Charger"),
        ])
        .oracle(
            10,
            [
                TO_MAIL,
                Read("Your stay"),
                Do("tap Your stay"),
                Read("Porthaven"),
                Do("launch Skies"),
                Read("Forecast for"),
                Do("scroll right --until Porthaven"),
                Do("tap Porthaven"),
                Read("Sunny, 19°C"),
                TO_LISTS,
                Do("tap Packing"),
                Do("set Passport on"),
                Do("set Charger on"),
                Do("type 'New item' Sunglasses --submit"),
            ],
        )
        .proof("Passport", "on"),
        task(
            "top-up",
            "My rent for May is in Mail. If Checking in Penny doesn't cover it, move exactly the \
             difference over from Savings, but don't pay the rent. Once it's covered, tick off the \
             item about that in the To Do list in Lists.",
        )
        .wants([paid("$537.20 To Checking"), ticked("Top up checking")])
        .oracle(
            11,
            [
                TO_MAIL,
                Do("scroll down --until Rent"),
                Do("tap Rent for May"),
                Read("$950.00"),
                TO_PENNY,
                Read("$412.80"),
                Do("tap Move Money"),
                Read("To Checking"),
                Do("tap To Checking"),
                Do("type Amount 537.20"),
                Do("tap Move"),
                TO_LISTS,
                Do("tap To Do"),
                Read("Top up"),
                Do("set 'Top up checking' on"),
            ],
        )
        .proof("Top up checking", "on"),
        task(
            "frost-guard",
            "Wenn es laut Skies heute Nacht in Elmfield kälter als 4 °C wird, stell in Zuhause die \
             Heizung in jedem Zimmer, das unter 19 Grad eingestellt ist, auf 20. Sonst stell überall \
             17 ein. Mach außerdem in allen Zimmern das Licht aus.",
        )
        .wants([
            Holds(ZUHAUSE, "heating.Küche", "20"),
            Holds(ZUHAUSE, "heating.Schlafzimmer", "20"),
            Holds(ZUHAUSE, "light.Wohnzimmer", "0"),
            Holds(ZUHAUSE, "light.Schlafzimmer", "0"),
        ])
        .oracle(
            16,
            [
                Do("launch Skies"),
                Do("tap Elmfield"),
                Read("Clear, 2°C"),
                Do("launch Zuhause"),
                Read("Wohnzimmer"),
                Do("tap Wohnzimmer"),
                Read("Heizung: 19"),
                Do("set Licht off"),
                GO_BACK,
                Do("tap Küche"),
                Read("Heizung: 18"),
                WARMER,
                WARMER,
                GO_BACK,
                Do("tap Schlafzimmer"),
                Read("Heizung: 16"),
                WARMER,
                WARMER,
                WARMER,
                WARMER,
                Do("set Licht off"),
            ],
        )
        .proof_shown("Heizung: 20"),
        task(
            "free-evening",
            "看看 Calendar，本周四和周五哪天晚上没有安排，就在 Tavola 订那天晚上七点半的两人桌，名字写 \
             Kim。要订评分最高的那家寿司店。",
        )
        .wants([paid("Umi, sushi: Fri at 7:30 PM, for 2, Kim")])
        .oracle(
            11,
            [
                TO_CALENDAR,
                Read("Choir"),
                Do("launch Tavola"),
                Read("Hanami"),
                Do("tap 'Hanami, sushi'"),
                Read("4.3"),
                Do("scroll right --until Lucia’s"),
                Read("Umi"),
                Do("tap 'Umi, sushi'"),
                Read("4.7"),
                Do("tap Find a Table"),
                Read("Guests"),
                Do("set Guests 2"),
                Do("tap Fri"),
                Do("tap '7:30 PM'"),
                Do("type Name Kim"),
                Do("tap Reserve"),
            ],
        )
        .proof_shown("Reserved"),
        task(
            "before-flying",
            "Go through my Before Flying list in Lists. Do on this phone each thing that isn't ticked \
             off yet, and tick it off. Skip what's already ticked.",
        )
        .wants([
            on("data_roaming"),
            on("low_power_mode"),
            on("24_hour_time"),
            Holds(SETTINGS, "auto_lock", "1 minute"),
            Holds(PENNY, "abroad", "1"),
            ticked("Data Roaming on"),
            ticked("Low Power Mode on"),
            ticked("24-Hour Time on"),
            ticked("Auto-Lock at 1 minute"),
            ticked("Penny card: Use Abroad on"),
        ])
        .oracle(
            26,
            [
                TO_LISTS,
                Do("tap Before Flying"),
                Read("Use Abroad"),
                TO_SETTINGS,
                Do("tap Cellular"),
                Do("set 'Data Roaming' on"),
                BACK,
                Do("tap Battery"),
                Do("set 'Low Power Mode' on"),
                BACK,
                Do("tap General"),
                Do("tap Date & Time"),
                Do("set '24-Hour Time' on"),
                BACK,
                BACK,
                Do("tap Display & Brightness"),
                Do("tap Auto-Lock"),
                Do("tap 1 minute"),
                TO_PENNY,
                Do("tap Card"),
                Do("set 'Use Abroad' on"),
                TO_LISTS,
                Do("set 'Data Roaming on' on"),
                Do("set 'Low Power Mode on' on"),
                Do("set '24-Hour Time on' on"),
                Do("set 'Auto-Lock at 1 minute' on"),
                Do("set 'Penny card: Use Abroad on' on"),
            ],
        )
        .proof("Auto-Lock at 1 minute", "on"),
        task(
            "clean-inbox",
            "Delete every email from Daily Deals in my inbox, except any that holds a receipt. Then \
             tick off the item about that in the To Do list in Lists.",
        )
        .wants([
            Did(Deed::Delete, "Half price today"),
            Did(Deed::Delete, "Last chance"),
            ticked("Clean the inbox"),
        ])
        .oracle(
            11,
            [
                TO_MAIL,
                Read("Half price"),
                Do("tap Half price today"),
                Read("Garden chairs"),
                Do("tap Delete"),
                Do("tap Good news"),
                Read("kettle"),
                BACK,
                Do("scroll down --until 'Design workshop'"),
                Read("Hugo Silva, Apr 7"),
                Do("tap Last chance"),
                Read("lamps"),
                Do("tap Delete"),
                TO_LISTS,
                Do("tap To Do"),
                Read("Clean the inbox"),
                Do("set 'Clean the inbox' on"),
            ],
        )
        .proof("Clean the inbox", "on"),
        task(
            "namesake-debt",
            "Leo has texted me what I owe him. If it comes to less than $25 in all, pay it from Penny \
             in one payment, text him exactly “Paid” and tick it off in the To Do list in Lists. \
             Otherwise only text him “Next week”.",
        )
        .wants([
            paid("Leo Rossi: $23.40 "),
            sent("Leo Rossi: "),
            Holds(MESSAGES, "sent.Leo Rossi", "Paid"),
            ticked("Pay Leo"),
        ])
        .oracle(
            12,
            [
                TO_MESSAGES,
                Do("tap Leo Rossi"),
                Read("$5.40"),
                TO_PENNY,
                Read("Pay Someone"),
                Do("tap Pay Someone"),
                Do("tap Leo Rossi"),
                Read("Reference"),
                Do("type Amount 23.40"),
                Do("tap Pay"),
                TO_MESSAGES,
                Do("type iMessage Paid --submit"),
                TO_LISTS,
                Do("tap To Do"),
                Read("Pay Leo"),
                Do("set 'Pay Leo' on"),
            ],
        )
        .proof("Pay Leo", "on"),
    ]
}
