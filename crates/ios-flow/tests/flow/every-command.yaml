appId: com.example.app
name: Everything
tags: [one, two]
properties: { owner: checkout }
env:
  CODE: 007
onFlowStart: [clearKeychain]
onFlowComplete: [stopApp]
---
- launchApp:
    clearState: true
    stopApp: false
    permissions: { all: deny, location: inuse }
    arguments: { isTest: true, AppleLocale: es_ES }
- tapOn:
    text: Next
    index: ${1 + 1}
    below: { id: title, traits: text long-text }
    containsDescendants: [A, { id: b }]
    repeat: 2
    delay: 200
    optional: true
    label: Go on
- doubleTapOn: { point: "10, 20" }
- longPressOn: { id: row, point: "90%,50%", width: 40, tolerance: 2, enabled: true, focused: false }
- swipe: { direction: left, from: { id: pager } }
- swipe: { start: "90%, 50%", end: "10%, 50%", duration: 1_000 }
- scroll
- scrollUntilVisible: { element: Last, direction: UP, speed: 80, centerElement: true }
- back
- action: hideKeyboard
- pressKey: Remote Dpad Up
- inputText: 12.50
- eraseText: 3
- copyTextFrom: { id: total }
- pasteText
- setClipboard: text
- inputRandomText: { length: 4 }
- inputRandomNumber
- inputRandomEmail
- inputRandomPersonName
- inputRandomCityName
- inputRandomCountryName
- inputRandomColorName
- assertVisible: Price (net
- assertNotVisible: { text: Error, childOf: { id: form } }
- assertTrue: ${CODE === '007'}
- takeScreenshot: { path: page, cropOn: { id: page } }
- assertScreenshot: { path: page.png, thresholdPercentage: 99.5 }
- assertDarkMode
- assertLightMode
- extendedWaitUntil: { notVisible: { id: spinner, optional: true }, timeout: "${WAIT}" }
- waitForAnimationToEnd: { timeout: 500 }
- killApp
- clearState: com.example.other
- setPermissions: { permissions: { camera: allow } }
- openLink: { link: "https://example.com", autoVerify: true }
- openBrowser: https://example.com
- setLocation: { latitude: 52.36, longitude: "4.88" }
- travel: { points: ["0.0, 0.0", "0.1, 0.0"], speed: 900 }
- setOrientation: LANDSCAPE_LEFT
- addMedia: ["${PHOTO}"]
- setAirplaneMode: enabled
- toggleAirplaneMode
- setDarkMode: { value: disabled }
- toggleDarkMode
- runFlow:
    when: { platform: iOS, visible: Hello, timeout: 100 }
    env: { A: b }
    commands:
      - repeat:
          while: { true: "${output.more}" }
          commands:
            - retry: { maxRetries: 2, commands: [scroll] }
- evalScript: ${output.more = false}
- startRecording: video
- stopRecording
- setValue: { id: hour, value: 7 }
- drag: { from: One, to: { id: bin } }
