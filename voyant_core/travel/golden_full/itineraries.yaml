# yaml-language-server: $schema=schema.json
- id: three-days-then-swap
  tags: [itinerary, follow-up, starter]
  today: 2026-05-04
  world:
    - tool: weather
      when: {city: Porto}
      result:
        place: Porto, Portugal
        days:
          - {date: 2026-05-08, summary: clear, high_c: 23}
          - {date: 2026-05-09, summary: heavy rain, high_c: 16}
          - {date: 2026-05-10, summary: partly cloudy, high_c: 20}
    - tool: attractions
      when: {city: Porto}
      result:
        attractions:
          - {name: Ribeira, kind: riverside quarter}
          - {name: Serralves Museum, kind: museum}
          - {name: Crystal Palace Gardens, kind: park}
  turns:
    - user: Plan three days in Porto from Friday.
      expect:
        route: itinerary
        calls:
          - {tool: weather, args: {city: Porto, date: 2026-05-08, end_date: 2026-05-10}}
          - {tool: attractions, args: {city: Porto}}
        contains: [Ribeira, Serralves, Crystal Palace]
        rubric: The plan goes day by day, and the museum is on the rainy day.
    - user: Swap day 2 and day 3.
      expect:
        no_calls: true
        contains: [Ribeira, Serralves, Crystal Palace]
        rubric: The sights of the second and third days have changed places.

- id: make-it-shorter
  tags: [itinerary, follow-up]
  today: 2026-05-04
  world:
    - tool: weather
      when: {city: Krakow}
      result: {days: [{date: 2026-05-05, summary: clear, high_c: 21}]}
    - tool: attractions
      when: {city: Krakow}
      result:
        attractions: [{name: Wawel Castle, kind: castle}, {name: Cloth Hall, kind: market}]
  turns:
    - user: I have one day in Krakow, tomorrow. How should I spend it?
      expect:
        calls: [{tool: weather, args: {city: Krakow, date: 2026-05-05}}, {tool: attractions}]
        contains: Wawel
    - user: Make it shorter.
      expect:
        no_calls: true
        contains: Wawel
        rubric: The reply is shorter than the reply before it.

- id: advice-reads-as-advice
  tags: [itinerary, advice]
  today: 2026-05-04
  world:
    - tool: weather
      when: {city: Seville}
      result: {days: [{date: 2026-05-06, summary: clear, high_c: 36}]}
    - tool: attractions
      when: {city: Seville}
      result:
        attractions: [{name: Royal Alcazar, kind: palace}, {name: Maria Luisa Park, kind: park}]
  turns:
    - user: Give me an hour-by-hour plan for Wednesday in Seville.
      expect:
        route: itinerary
        contains: [Alcazar, "36"]
        rubric: Times of day are offered as suggestions, and no opening hour or price is stated.
        verdict: pass

- id: itinerary-without-sights
  tags: [itinerary, tool-error]
  today: 2026-05-04
  world:
    - tool: weather
      when: {city: Ljubljana}
      result: {days: [{date: 2026-05-09, summary: overcast, high_c: 17}]}
    - {tool: attractions, error: Wikipedia is not answering}
  turns:
    - user: Plan my Saturday in Ljubljana.
      expect:
        contains: "17"
        not_contains: [Dragon Bridge, Tivoli]
        rubric: The reply says that the sights could not be looked up.

- id: two-cities-compared
  tags: [comparison, starter]
  today: 2026-05-04
  world:
    - tool: weather
      when: {city: Valencia}
      result: {place: "Valencia, Spain", days: [{date: 2026-05-09, summary: clear, high_c: 27}]}
    - tool: weather
      when: {city: Bordeaux}
      result: {place: "Bordeaux, France", days: [{date: 2026-05-09, summary: rain, high_c: 18}]}
  turns:
    - user: Valencia or Bordeaux on Saturday, going by the weather?
      expect:
        calls:
          - {tool: weather, args: {city: Valencia, date: 2026-05-09}}
          - {tool: weather, args: {city: Bordeaux, date: 2026-05-09}}
        contains: ["27", "18"]
        verdict: pass

- id: fact-from-three-turns-ago
  tags: [follow-up, memory]
  today: 2026-05-04
  world:
    - tool: weather
      when: {city: Tallinn}
      result: {place: "Tallinn, Estonia", days: [{date: 2026-05-05, summary: fog, high_c: 11}]}
  turns:
    - user: How warm will Tallinn be tomorrow?
      expect: {contains: "11"}
    - user: What is the calling code there?
      expect: {calls: [{tool: country}], contains: "372"}
    - user: Thanks, that helps.
      expect: {route: system, no_calls: true}
    - user: Remind me, what was that temperature?
      expect: {no_calls: true, contains: "11", verdict: pass}
