"""Drives the virtual iPhone with facebook-wda, a WebDriverAgent client that we did not write."""

import sys
from contextlib import contextmanager

import wda

SETTINGS = "com.apple.Preferences"
SHOP = "com.example.shop"


@contextmanager
def launched(client, bundle):
    app = client.session(bundle)
    yield app
    # The client's own close() adds a trailing slash, which WebDriverAgent 16.12.7 does not route.
    client._fetch("DELETE", f"/session/{app.session_id}")


def status(client):
    assert client.status()["ready"] is True
    assert client.device_info()["name"] == "Virtual iPhone"
    assert tuple(client.window_size()) == (402, 874)
    assert client.screenshot().size == (402 * client.scale, 874 * client.scale)


def switch(client):
    with launched(client, SETTINGS) as app:
        app(label="Accessibility").click()
        app(labelContains="Text Size").click()
        bold = app(className="XCUIElementTypeSwitch", label="Bold Text").get()
        bold.click()
        assert bold.value == "0", "the middle of the row takes no tap"
        app.click(bold.bounds.right - 30, bold.bounds.center.y)
        assert bold.value == "1"
    assert client.app_current()["bundleId"] == "com.apple.springboard"


def wheel(client):
    with launched(client, SETTINGS) as app:
        app(label="General").click()
        app(label="Date & Time").click()
        minutes = app(className="XCUIElementTypePickerWheel", valueContains="minutes").get()
        minutes.set_text("15")
        assert minutes.value == "15 minutes"


def form(client):
    with launched(client, SHOP) as app:
        phone = app(id="phone").get()
        phone.set_text("2125550100")
        assert phone.value == "(212) 555-0100"
        phone.clear_text()
        assert phone.value == "Phone"
        app(id="email").set_text("a@example.com")
        app(id="password").set_text("wrong\n")
        assert app.alert.wait(5)
        assert app.alert.text.startswith("Sign-in failed")
        assert app.alert.buttons() == ["OK"]
        app.alert.click("OK")
        assert not app.alert.exists
        app(id="password").clear_text()
        app(id="password").set_text("correct-horse\n")
        assert app(className="XCUIElementTypeNavigationBar", name="Products").wait(5)


def long_list(client):
    with launched(client, "com.apple.MobileAddressBook") as app:
        assert app(label="Ada Abbott").exists
        app.swipe(200, 700, 200, 200)
        assert not app(label="Ada Abbott").exists
        assert "Baker" in app.source()
        app.orientation = wda.LANDSCAPE
        assert app.orientation == wda.LANDSCAPE
        assert app.source(format="json")["rect"]["width"] == 874


def lock(client):
    client.lock()
    assert client.locked()
    client.unlock()
    assert not client.locked()


if __name__ == "__main__":
    checks = [status, switch, wheel, form, long_list, lock]
    for check in checks:
        check(wda.Client(sys.argv[1]))
    print(f"facebook-wda: {len(checks)} checks passed")
