/** Home, travel, health, leisure and science. */
export const everyday = `
weather forecast meteorological: rain raining snow sunny temperature wind windy humid humidity storm cloudy umbrella
  cold hot warm degrees outside jacket precipitation climate hurricane
air pollution aqi: smog pollen ozone smoke breathe allergy pollutant
climate environment environmental emission carbon sustainability: co2 green eco footprint warming recycle renewable
  waste
earthquake disaster: quake seismic tsunami tremor flood wildfire volcano magnitude
energy electricity power: solar battery grid kwh wind utility renewable
ocean sea marine tide surf: wave beach swell coast sailing fishing
travel trip vacation tourism itinerary tour: visit holiday destination journey getaway sightseeing abroad tourist flight
  hotel traveler cruise backpacking
flight airline airport aviation: fly plane airfare layover boarding depart departure one-way round-trip aircraft pilot
hotel accommodation lodging: stay room night hostel resort airbnb motel suite check-in
attraction activity landmark sightseeing: things-to museum park visit explore tour experience
train bus transit subway transport transportation: metro rail station commute tram timetable ferry ride
taxi ride cab: uber lyft pickup driver
route direction navigation distance: how-far drive driving walk get-to way commute eta traffic miles
map location place geocode coordinate: near where latitude longitude address gps nearby area geolocation
country city region state: capital nation population town province continent county
car vehicle automotive auto: truck suv sedan dealer dealership vin toyota ford bmw honda tesla mileage engine motorcycle
  drive
fuel petrol gas charging charger: gasoline diesel station ev supercharger electric
parking: park garage carpark spot
visa passport immigration: citizenship border permit embassy residency
restaurant dining cafe: eat dinner lunch table hungry food cuisine sushi pizza brunch takeout menu bar
recipe cooking cook meal food dish: ingredient bake dinner lunch breakfast dessert vegan vegetarian chicken pasta
  cuisine kitchen eat grocery
nutrition calorie diet nutrient: protein carbs fat vitamin healthy weight eat ate meal keto macros
drink cocktail wine beer beverage: alcohol vodka gin rum whiskey coffee tea bartender brewery
fitness workout exercise gym: training muscle cardio run yoga weight strength abs stretch in-shape
health medical doctor patient clinical healthcare: symptom disease sick pain hospital diagnosis treatment illness fever
  clinic condition therapy
drug medication medicine prescription pharmacy: pill dose dosage side-effect refill tablet
covid coronavirus pandemic virus vaccine: infection outbreak flu cases epidemic influenza
mental meditation wellness mindfulness: stress anxiety relax sleep mood calm depression habit wellbeing
beauty cosmetic skincare makeup: skin hair lipstick moisturizer perfume salon
fashion clothing clothes outfit apparel: wear dress shirt shoes jacket jeans style wardrobe size
movie film cinema: watch actor actress director netflix imdb trailer oscar comedy thriller horror box-office
tv television series show streaming: episode season watch netflix hulu binge channel
video youtube: clip watch vlog channel footage tiktok stream
music song playlist album track artist: listen play spotify band singer lyrics jazz rock pop tune genre concert
chord guitar piano instrument: notes melody scale tab notation
podcast radio: episode listen station show fm
book novel author literature ebook: read reading fiction chapter isbn library writer bestseller
story poem storytelling writing: tale fiction poetry narrative plot character bedtime essay
blog article content: post write copy essay publish wordpress
news headline article: happening current-events breaking press newspaper journalism media story latest going-on
game gaming: play player steam xbox playstation nintendo multiplayer rpg minecraft pokemon esports adventure
puzzle quiz trivia riddle: crossword sudoku brain-teaser question challenge guess
chess card board-game: checkers poker deck opening tic-tac
joke meme humor funny: laugh pun comedy hilarious gif
quote quotation: saying inspiration inspirational motivation motivational wisdom
anime manga comic: cartoon superhero marvel character
art artwork painting museum: artist gallery sculpture exhibition drawing
sport match league team score: football soccer basketball baseball hockey tennis cricket golf nba nfl nhl mlb fixture
  tournament player won championship standings
football soccer: premier fifa goal striker uefa world-cup bundesliga liga
bet betting odds lottery casino: gamble wager bookmaker jackpot lotto
event concert ticket festival: gig show venue theater performance happening seats
social tweet twitter instagram facebook tiktok: post follower hashtag feed influencer reddit linkedin like reel
horoscope astrology zodiac tarot: star-sign aries taurus gemini leo virgo libra scorpio sagittarius capricorn aquarius
  pisces fortune natal
religion bible quran prayer verse: scripture god church spiritual faith hadith islam christian
holiday: christmas easter thanksgiving festival day-off celebration
space astronomy nasa planet satellite: mars moon star galaxy rocket orbit iss astronaut telescope asteroid universe
  rover
sunrise sunset: dawn dusk daylight sun
animal pet wildlife species: dog cat bird fish puppy kitten breed vet horse zoo habitat
plant garden gardening crop agriculture farm: flower tree soil seed grow harvest vegetable watering fertilizer
course education learn learning lesson tutor: study teach class tutorial student training skill curriculum beginner exam
  certification practice
school university college: campus admission student degree scholarship tuition grade
flashcard memorize: spaced-repetition revise study anki
research paper academic scholarly scientific publication: study journal arxiv pubmed citation literature thesis
  peer-reviewed bibliography doi
encyclopedia wikipedia fact: who-was history knowledge biography
chemistry chemical molecule compound: element reaction atom formula acid
biology gene protein dna: genome cell genetic organism sequence
physics: force velocity quantum gravity mass particle
child kid baby parenting: toddler son daughter preschool family
dating relationship: match love partner romantic single
personality: mbti trait introvert extrovert temperament
crime police criminal: theft arrest forensic offender investigation fraud
construction building architecture: contractor renovation floor concrete blueprint
furniture interior decor: sofa chair room bedroom decorate
population demographic census: people residents inhabitants age
elevation altitude: height high sea-level mountain terrain
`;
