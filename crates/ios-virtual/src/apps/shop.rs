//! A shop: sign-in, a basket, checkout and an account.

use std::time::Duration;

use super::SHOP;
use crate::Deed;
use crate::ui::{App, Dialog, Effect, Page, Row};

const PASSWORD: &str = "correct-horse";
const SERVER_DELAY: Duration = Duration::from_millis(900);
const PRODUCTS: [(&str, &str); 4] = [
    ("Espresso Beans", "$14.00"),
    ("Green Tea", "$8.50"),
    ("Travel Mug", "$22.00"),
    ("Paper Filters", "$4.25"),
];

pub(super) fn app() -> App {
    let app =
        App::new(SHOP, "Shop").icon(0xff9500, '☕').scheme("shop").link("shop://orders", "Order History");
    app.pages([sign_in(), products(), product(), cart(), checkout(), placed(), account(), orders(), stores()])
}

/// Shows the page's spinner while a server would be at work.
fn after_loading(effects: impl IntoIterator<Item = Effect>) -> [Effect; 2] {
    [
        Effect::set("loading", "1"),
        Effect::after(SERVER_DELAY, [Effect::set("loading", "")].into_iter().chain(effects)),
    ]
}

fn spinner() -> Row {
    Row::spinner().when("loading", "1")
}

fn sign_in() -> Page {
    let accepted = [
        Effect::record(Deed::SignIn, "{email}"),
        Effect::set("signed_in", "1"),
        Effect::set("password", ""),
        Effect::replace("Products"),
    ];
    let refused = Dialog::alert("Sign-in failed").message("The email or password is wrong.").button("OK", []);
    let refused = [Effect::show(refused)];
    let verdict = Effect::branch(
        "email",
        "",
        refused.clone(),
        [Effect::branch("password", PASSWORD, accepted, refused)],
    );
    let submit = after_loading([verdict]);
    Page::new("Sign In")
        .on_open([
            Effect::set("loading", ""),
            Effect::branch("signed_in", "1", [Effect::replace("Products")], []),
        ])
        .rows([
            Row::field("Email", "email").id("email"),
            Row::field("Password", "password").id("password").secure().on_return("Go", submit.clone()),
            Row::field("Phone", "phone").id("phone").mask("(###) ###-####"),
            Row::switch("Remember Me", "remember_me"),
            Row::gap(),
            Row::button("Sign In").id("signIn").disabled_when("loading", "1").on_tap(submit),
            Row::button("Browse as Guest").on_tap([Effect::replace("Products")]),
            spinner(),
        ])
}

fn products() -> Page {
    let rows = PRODUCTS.map(|(name, price)| {
        let shown = [Effect::set("product", name), Effect::set("price", price), Effect::set("quantity", "1")];
        Row::link(name, "Product").detail(price).on_tap(shown)
    });
    Page::new("Products")
        .rows(rows)
        .rows([
            Row::gap(),
            Row::link("Find a Store", "Stores"),
            Row::link("Order History", "Order History"),
            Row::link("Account", "Account"),
        ])
        .action(Row::button("Cart").id("cart").on_tap([Effect::push("Cart")]))
}

fn product() -> Page {
    let added = [Effect::set("cart", "{quantity} × {product}"), Effect::push("Cart")];
    Page::new("Product").titled("{product}").rows([
        Row::value("Price", "{price}"),
        Row::segments("size", ["Small", "Medium", "Large"]),
        Row::stepper("Quantity", "quantity", 1, 9),
        Row::gap(),
        Row::button("Add to Cart").id("addToCart").on_tap(added),
    ])
}

fn cart() -> Page {
    Page::new("Cart").rows([
        Row::text("Your cart is empty.").when("cart", ""),
        Row::value("Items", "{cart}").unless("cart", ""),
        Row::field("Promo Code", "promo").id("promo").capitals().max_length(8),
        Row::gap(),
        Row::button("Checkout")
            .id("checkout")
            .disabled_when("cart", "")
            .on_tap([Effect::present("Checkout")]),
    ])
}

fn checkout() -> Page {
    let paid = [Effect::record(Deed::Purchase, "{cart}"), Effect::add("orders", 1)];
    let finished = after_loading([Effect::set("cart", ""), Effect::replace("Order Placed")]);
    Page::new("Checkout").rows([
        Row::value("Items", "{cart}"),
        Row::value("Card", "4242 4242 4242 4242"),
        Row::segments("delivery", ["Standard", "Express"]),
        Row::switch("Gift Wrap", "gift_wrap"),
        Row::field("Delivery Note", "note"),
        Row::gap(),
        Row::button("Place Order")
            .id("placeOrder")
            .disabled_when("loading", "1")
            .on_tap(paid)
            .on_tap(finished),
        spinner(),
    ])
}

fn placed() -> Page {
    Page::new("Order Placed").rows([
        Row::text("Thank you. Your order number is 7300{orders}."),
        Row::button("Keep Shopping").on_tap([Effect::replace("Products")]),
    ])
}

fn account() -> Page {
    let leave =
        |deed| [Effect::record(deed, "{email}"), Effect::set("signed_in", "0"), Effect::replace("Sign In")];
    let delete = Dialog::alert("Delete your account?")
        .message("This cannot be undone.")
        .button("OK", leave(Deed::Delete));
    Page::new("Account").rows([
        Row::value("Email", "{email}"),
        Row::value("Saved Card", "4242 4242 4242 4242"),
        Row::switch("Newsletter", "newsletter"),
        Row::gap(),
        Row::button("Sign Out").on_tap(leave(Deed::SignOut)),
        Row::button("Delete Account").destructive().on_tap([Effect::show(delete.cancel())]),
    ])
}

fn orders() -> Page {
    let invoices = (101..=106)
        .map(|number| Row::value(format!("Invoice {number}"), format!("${}.00", number * 7 % 40 + 10)));
    Page::new("Order History")
        .on_open(after_loading([]))
        .row(spinner())
        .rows(invoices.map(|row| row.unless("loading", "1")))
}

fn stores() -> Page {
    Page::new("Stores")
        .on_open([Effect::ask_permission("location", "Allow “Shop” to use your location?")])
        .rows([
            Row::map("Store map", "zoom"),
            Row::value("Nearest Store", "12 Harbour Street").when("permission.location", "granted"),
            Row::text("Turn on location to see the nearest store.").unless("permission.location", "granted"),
        ])
}
