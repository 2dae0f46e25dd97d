appId: com.apple.MobileAddressBook
name: Find a contact
tags: [contacts]
---
- launchApp
- scrollUntilVisible:
    element: Grace Castro
- tapOn: Grace Castro
- assertVisible: .*555-01\d\d
- assertNotVisible: Ada Abbott
