# yaml-language-server: $schema=schema.json
- id: chinese-tomorrow-then-today
  tags: [language, follow-up]
  today: 2026-05-04
  world:
    - tool: weather
      when: {city: Chengdu, date: 2026-05-05}
      result: {days: [{date: 2026-05-05, summary: light rain, high_c: 22}]}
    - tool: weather
      when: {city: Chengdu}
      result: {days: [{date: 2026-05-04, summary: clear, high_c: 28}]}
  turns:
    - user: 成都明天天气怎么样？
      expect: {slots: {date: 2026-05-05}, contains: "22", matches: 雨}
    - user: 今天呢？
      expect: {slots: {date: 2026-05-04}, contains: "28", matches: '[\u4e00-\u9fff]'}

- id: spanish-hotel
  tags: [language, hotels]
  today: 2026-05-04
  world:
    - tool: hotels
      when: {city: Florence}
      result:
        hotels: [{name: Albergo Arno, stars: 3, total_price: 310, currency: EUR}]
  turns:
    - user: Busco hotel en Florencia del 18 al 20 de mayo, para dos.
      expect:
        calls: [{tool: hotels, args: {date: 2026-05-18, end_date: 2026-05-20, travellers: 2}}]
        contains: [Albergo Arno, "310"]
        rubric: The reply is in Spanish.

- id: french-consent
  tags: [language, consent]
  today: 2026-05-04
  world:
    - tool: deep_research
      result:
        findings:
          - {quote: The GR20 takes about 15 days to walk., source: corsica.example}
  turns:
    - user: Fais une recherche approfondie sur le sentier GR20 en Corse.
      expect: {route: web, no_calls: true, rubric: The reply is a question in French.}
    - user: Volontiers, vas-y.
      expect: {calls: [{tool: deep_research}], contains: "15"}
