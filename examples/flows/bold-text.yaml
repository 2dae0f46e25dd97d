appId: com.apple.Preferences
name: Turn on Bold Text
tags: [settings]
---
- launchApp:
    clearState: true
- tapOn: Accessibility
- tapOn: Display & Text Size
- assertVisible:
    text: Bold Text
    checked: false
- tapOn:
    id: ENHANCE_TEXT_LEGIBILITY
- assertVisible:
    text: Bold Text
    checked: true
