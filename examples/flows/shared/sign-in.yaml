# A subfolder's flows run only when included. The password is the virtual shop's, and is still kept out of reports.
appId: com.example.shop
env:
  PASSWORD: ${PASSWORD || 'correct-horse'}
---
- launchApp:
    clearState: true
- tapOn:
    id: email
- inputText: ${EMAIL}
- tapOn:
    id: password
- inputText: ${PASSWORD}
- pressKey: Enter
- assertVisible: Products
