# What the scripted model answers to each message of the `full` suite: route, slots, calls, reply.
"Plan three days in Porto from Friday.":
  route: itinerary
  slots: {city: Porto, date: "2026-05-08", end_date: "2026-05-10"}
  calls: [[weather, {city: Porto, date: "2026-05-08", end_date: "2026-05-10"}], [attractions, {city: Porto}]]
  reply: |
    ### Friday 8 May: clear, 23 °C
    I'd suggest a walk through the Ribeira.
    ### Saturday 9 May: heavy rain, 16 °C
    You could stay dry in the Serralves Museum.
    ### Sunday 10 May: partly cloudy, 20 °C
    You could end in the Crystal Palace Gardens.

    Sources: Open-Meteo, OpenTripMap
"Swap day 2 and day 3.":
  route: itinerary
  reply: |
    - Friday 8 May (23 °C): Ribeira
    - Saturday 9 May (16 °C): Crystal Palace Gardens
    - Sunday 10 May (20 °C): Serralves Museum
"I have one day in Krakow, tomorrow. How should I spend it?":
  route: itinerary
  calls: [[weather, {city: Krakow, date: "2026-05-05"}], [attractions, {city: Krakow}]]
  reply: It will be clear and 21 °C. I'd suggest Wawel Castle first, then the Cloth Hall.
"Make it shorter.": {route: itinerary, reply: "Wawel Castle, then the Cloth Hall."}
"Give me an hour-by-hour plan for Wednesday in Seville.":
  route: itinerary
  calls: [[weather, {city: Seville, date: "2026-05-06"}], [attractions, {city: Seville}]]
  reply: |
    Wednesday will be clear, with a high of 36 °C. I'd suggest:
    - 9:30 am: Royal Alcazar
    - 7:00 pm: Maria Luisa Park

    Sources: Open-Meteo, OpenTripMap
"Plan my Saturday in Ljubljana.":
  route: itinerary
  calls: [[weather, {city: Ljubljana, date: "2026-05-09"}], [attractions, {city: Ljubljana}]]
  reply: Saturday will be overcast and 17 °C. I could not look up the sights.
"Valencia or Bordeaux on Saturday, going by the weather?":
  route: comparison
  calls: [[weather, {city: Valencia, date: "2026-05-09"}], [weather, {city: Bordeaux, date: "2026-05-09"}]]
  reply: |
    | City | Sky | High |
    |---|---|---|
    | Valencia | clear | 27 °C |
    | Bordeaux | rain | 18 °C |

    I'd pick Valencia. Source: Open-Meteo
"How warm will Tallinn be tomorrow?":
  route: weather
  calls: [[weather, {city: Tallinn, date: "2026-05-05"}]]
  reply: The high will be 11 °C.
"What is the calling code there?": {route: country, calls: [[country, {city: Tallinn}]], reply: It is +372.}
"Thanks, that helps.": {route: system, reply: You are welcome.}
"Remind me, what was that temperature?": {route: weather, reply: The high will be 11 °C.}
"What's the weather in Prague tomorrow, and which currency do they use?":
  route: weather
  calls: [[weather, {city: Prague, date: "2026-05-05"}], [country, {city: Prague}]]
  reply: Expect drizzle and 14 °C. They pay in CZK.
"Is Naples warm on Thursday? And find me a flight there that day.":
  route: weather
  missing: [origin]
  calls: [[weather, {city: Naples, date: "2026-05-07"}]]
  reply: Yes, 25 °C. Where will you fly from?
"From Zurich.":
  route: flights
  calls: [[flights, {origin: Zurich, destination: Naples, date: "2026-05-07"}]]
  reply: Swiss leaves at 07:20, for 189 CHF.
"Weather in Bergen tomorrow? Also research the fjord boat tours in depth.":
  route: weather
  consent: true
  calls: [[weather, {city: Bergen, date: "2026-05-05"}], [deep_research, {query: fjord tours}]]
  reply: Rain, and 9 °C. Shall I read up on the tours?
"Yes, that would be great":
  {route: web, calls: [[deep_research, {query: fjord tours}]], reply: The boats sail all year.}
"Do some deep research on ferry passes for the Greek islands.":
  {route: web, consent: true, calls: [[deep_research, {query: ferry passes}]], reply: "Shall I?"}
"On second thoughts, I'd rather you didn't.": {route: system, reply: All right.}
"Wednesday is out for me. Oslo to Vienna on Thursday, one way.":
  route: flights
  slots: {date: "2026-05-07"}
  calls: [[flights, {origin: Oslo, destination: Vienna, date: "2026-05-07"}]]
  reply: Austrian leaves at 13:40, for 176 EUR.
"I'm from Canada. Do I need an adapter or a converter in Austria?":
  route: country
  calls: [[country, {country: Austria, home: Canada}]]
  reply: You need an adapter, and a converter for 230 V.
"Can I take sunscreen in hand luggage?":
  route: policy
  calls: [[policy_search, {query: sunscreen in hand luggage}]]
  reply: Yes, in containers of at most 100 ml.
"What's the city code for Birmingham, and is there more than one Birmingham?":
  route: flights
  calls: [[city_lookup, {city: Birmingham}]]
  reply: The code is BHX. There is also a Birmingham in Alabama.
"I live in Lyon, and I never take connecting flights.":
  {route: system, slots: {home: Lyon, nonstop: true}, reply: Noted.}
"Flights to Lisbon on 20 May?":
  route: flights
  calls: [[flights, {origin: Lyon, destination: Lisbon, date: "2026-05-20", nonstop: true}]]
  reply: TAP leaves at 12:05, for 131 EUR.
"I always fly business. Helsinki to Tokyo on 2 June.":
  route: flights
  slots: {cabin: business}
  calls: [[flights, {origin: Helsinki, destination: Tokyo, date: "2026-06-02", cabin: business}]]
  reply: Finnair asks 3,480 EUR.
"Ouch. Economy from now on.":
  route: flights
  slots: {cabin: economy}
  calls: [[flights, {origin: Helsinki, destination: Tokyo, date: "2026-06-02", cabin: economy}]]
  reply: Finnair asks 910 EUR.
"A hotel in Munich from 12 to 14 May. My budget is 120 euros a night.":
  route: hotels
  slots: {budget: 120 EUR a night}
  calls: [[hotels, {city: Munich, date: "2026-05-12", end_date: "2026-05-14", max_per_night: 120}]]
  reply: Pension Isar is 190 EUR in total.
"Forget the budget, work is paying.":
  route: hotels
  clear: [budget]
  calls: [[hotels, {city: Munich, date: "2026-05-12", end_date: "2026-05-14"}]]
  reply: Residenz Palais is 840 EUR in total.
"Note that I'm vegan.": {route: system, slots: {diet: vegan}, reply: Noted.}
"What's the capital of Georgia, the country?":
  {route: country, slots: {diet: null}, calls: [[country, {country: Georgia}]], reply: It is Tbilisi.}
"I've given up being vegan, please forget that.": {route: system, clear: [diet], reply: Done.}
"I travel on a German passport.": {route: system, slots: {passport: Germany}, reply: Noted.}
"What do I need to enter the United States as a tourist?":
  route: policy
  calls: [[policy_search, {query: visa for the United States with a German passport}]]
  reply: You need an ESTA.
"Two seats from Amsterdam to Copenhagen on 15 May.":
  route: flights
  slots: {travellers: 2}
  calls: [[flights, {origin: Amsterdam, destination: Copenhagen, date: "2026-05-15", travellers: 2}]]
  reply: KLM asks 264 EUR.
"My brother has dropped out.":
  route: flights
  slots: {travellers: 1}
  calls: [[flights, {origin: Amsterdam, destination: Copenhagen, date: "2026-05-15", travellers: 1}]]
  reply: KLM asks 132 EUR.
"Show all flights from London to Barcelona on 22 May in a table.":
  route: flights
  calls: [[flights, {origin: London, destination: Barcelona, date: "2026-05-22"}]]
  reply: |
    | Airline | Departs | Price |
    |---|---|---|
    | Ryanair | 06:10 | 41 GBP |
    | Vueling | 09:35 | 58 GBP |
    | easyJet | 12:20 | 66 GBP |
    | Wizz Air | 15:45 | 73 GBP |
    | British Airways | 19:25 | 119 GBP |

    Source: Duffel
"Which is the last of the day?": {route: flights, reply: "British Airways, at 19:25."}
"成都明天天气怎么样？":
  route: weather
  slots: {date: "2026-05-05"}
  calls: [[weather, {city: Chengdu, date: "2026-05-05"}]]
  reply: 明天有小雨，最高22°C。
"今天呢？":
  route: weather
  slots: {date: "2026-05-04"}
  calls: [[weather, {city: Chengdu, date: "2026-05-04"}]]
  reply: 今天晴，最高28°C。
"Busco hotel en Florencia del 18 al 20 de mayo, para dos.":
  route: hotels
  calls: [[hotels, {city: Florence, date: "2026-05-18", end_date: "2026-05-20", travellers: 2}]]
  reply: El Albergo Arno cuesta 310 EUR en total.
"Fais une recherche approfondie sur le sentier GR20 en Corse.":
  {route: web, consent: true, calls: [[deep_research, {query: GR20}]], reply: "Je lance la recherche ?"}
"Volontiers, vas-y.":
  {route: web, calls: [[deep_research, {query: GR20}]], reply: Il faut environ 15 jours de marche.}
