/** Commerce, money and office work. */
export const business = `
refund reimburse reimbursement chargeback: money-back repay pay-back overcharged charged-twice double-charged return
  credit-back compensation
return exchange rma: send-back wrong-size broken damaged defective faulty swap replacement fit
order purchase: bought buy ordered checkout package parcel
shipping shipment delivery parcel package courier tracking: arrive arrived ship shipped deliver dispatch postage carrier
  transit ups fedex dhl usps late where-is freight
shop shopping product store ecommerce merchandise retail: buy purchase item goods sell brand amazon ebay shopify walmart
  cart catalog marketplace cheap laptop headphones shoes gadget electronics
cart basket checkout: buy add-to bag
inventory stock warehouse availability: in-stock sold-out left available supply restock sku units
price pricing cost quote fee: how-much expensive cheap cheapest afford worth rate charge budget value
discount coupon deal promo promotion voucher sale: bargain offer save savings cheaper code cashback percent-off
gift present: birthday anniversary christmas valentine wedding mother father surprise occasion
payment pay charge transaction: paid card credit-card debit billing checkout stripe paypal wire
invoice bill billing receipt: owe due overdue statement charged unpaid payable
subscription plan membership: renew renewal upgrade downgrade monthly recurring trial tier
customer client contact: buyer shopper person lead account
crm lead opportunity deal prospect pipeline: sales salesforce hubspot outreach b2b
support ticket helpdesk complaint: problem issue complain trouble broken zendesk case
human agent escalate handoff operator: real-person representative manager someone speak-to talk-to supervisor staff
review rating feedback testimonial: opinion stars rated reputation people-think
warranty guarantee repair: broken fix defect covered malfunction
address: street zip postcode postal moved live
account profile user member: username bio who-is whoami my-details signed-in
password login authentication credential signin: log-in sign-in locked-out forgot otp 2fa token auth
bank banking balance: account deposit withdraw savings checking funds money iban atm overdraft transfer
finance financial money: invest budget wealth income savings economy fund cash earnings
stock share equity ticker market: invest investor nasdaq nyse dow dividend earnings portfolio trading trade etf
  wall-street aapl tesla bull bear securities
invest investment portfolio investor: stock bond fund asset return retirement wealth diversify etf
crypto cryptocurrency bitcoin coin blockchain token: ethereum btc eth solana nft defi wallet binance web3 dogecoin
  altcoin
currency forex exchange-rate: dollar euro pound yen usd eur gbp jpy rupee peso franc yuan fx
loan mortgage credit debt lending: borrow interest repayment installment apr lender refinance down-payment
tax vat: irs deduction gst duty filing taxable
insurance policy claim: premium coverage insured deductible insurer
accounting expense ledger bookkeeping budget: spend spent spending receipt revenue profit cost quickbooks cash-flow
revenue sales profit earnings: income sold turnover margin mrr quarter
economy economic: gdp inflation unemployment recession interest-rate macro cpi
gold metal commodity: silver platinum oil copper bullion crude wheat
company business corporate firm organization enterprise: startup competitor industry corporation founder employer brand
startup venture funding: founder investor pitch vc entrepreneur seed
marketing advertising ad campaign advertisement: promote audience ppc brand adwords conversion impressions copywriting
seo keyword backlink serp: ranking traffic search-engine google organic website optimize
job career employment vacancy hiring recruit: work position role opening apply employer salary internship freelance
  interview remote hire candidate talent
resume cv: cover-letter application career experience interview linkedin
employee staff hr payroll personnel: worker colleague salary wage onboarding hire workforce
leave vacation pto absence: time-off day-off sick holiday
law legal lawyer attorney court legislation regulation: statute sue lawsuit rights case judge act compliance contract
  illegal
contract agreement signature: sign nda terms clause docusign lease
property estate house home housing apartment realtor: rent rental buy bedroom condo flat mortgage listing neighborhood
  landlord tenant zillow
charity nonprofit donation donate: non-profit ngo volunteer philanthropy fundraising foundation grant cause
government politics political election parliament congress: vote senator president policy bill candidate party minister
  lobbying legislator
survey poll form questionnaire: responses vote feedback question
manufacturing production factory: assembly machine plant quality supplier
logistics supply supplier vendor procurement: freight cargo warehouse shipment sourcing
calendar event meeting appointment schedule: book agenda busy free available availability reschedule invite tomorrow
  monday tuesday wednesday thursday friday slot call standup lunch sync
book booking reserve reservation: table seat room ticket slot appointment
reminder remind alarm timer: forget wake alert notify countdown nudge
task todo checklist: to-do chore deadline due backlog plate assignment action-item
project board sprint milestone kanban: roadmap backlog epic jira trello asana planning
note notebook memo journal: jot write-down diary idea notion obsidian
email mail inbox gmail mailbox: e-mail message unread outlook reply forward sender cc newsletter spam
message chat channel conversation thread: slack discord dm tell ping said say teams telegram whatsapp post
sms text-message phone telephone call: text mobile dial ring cell voicemail number
notification alert notify: warn ping push let-me heads-up
document doc pdf: file paper report page contract word manual attachment
spreadsheet sheet excel csv: row column cell table workbook xlsx formula
presentation slide deck: powerpoint keynote pitch ppt
chart graph plot diagram visualization visualize: draw pie bar histogram flowchart mindmap mind-map uml
report dashboard statistics metric stats: numbers kpi figures analytics data performance
documentation docs wiki faq knowledge guide manual: how-do how-to article handbook policy instructions reference explain
  tutorial
dispute fraud: chargeback unauthorized stolen suspicious scam contest
loyalty reward: points miles perks redeem cashback
hours opening: open close closing closed holiday
outage incident oncall pager: on-call paged down alert sev postmortem
timesheet worklog: hours time-spent log-time billable overtime
`;
