appId: com.example.shop
name: Buy green tea
tags: [shop]
env:
  QUANTITY: ${QUANTITY || 2}
onFlowStart:
  - runFlow:
      file: shared/sign-in.yaml
      env:
        EMAIL: ada@example.com
---
- tapOn: Green Tea.*
- repeat:
    times: ${QUANTITY - 1}
    commands:
      - tapOn: .*Increment
- tapOn:
    id: addToCart
- assertVisible: .*${QUANTITY} × Green Tea
- tapOn:
    id: checkout
- tapOn: Express
- tapOn:
    id: placeOrder
- copyTextFrom: Thank you.*
- evalScript: ${output.order = maestro.copiedText.match(/\d+/)[0]}
- assertTrue:
    condition: ${output.order.length === 5}
    label: The order has a five-digit number
