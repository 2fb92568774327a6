# Upstream: pkg/apis/batch/validation/validation.go: validateScheduleFormat
# Upstream: vendor/github.com/robfig/cron/v3/parser.go: Parser.Parse, getRange, parseDescriptor
# Each field of a schedule is a list of * or ?, values and ranges, each with an optional /step. The parser also
# takes empty items, a + before a number, and anything between *- and the step. [^!-~] stands for white space.
# A macro has no fields, and a schedule that starts with a zone, where a release allows one, is let through.
version: 1
formats:
  cron-shape:
    pattern: "^(CRON_)?TZ=|^[^!-~]*([!-~]+[^!-~]+){4}[!-~]+[^!-~]*$|^@(yearly|annually|monthly|weekly|daily\
      |midnight|hourly)$|^@every [-+]?(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)([nuµμm]?s|m|h))+)$"
    notPattern: ^@[^e].* |^@every( +[!-~]+){2}
    message: five fields (minute, hour, day, month, weekday), or a macro such as @daily or @every 90m
    inexpressible: a non-ASCII character passes for white space, and a duration may overflow
    accept: ["* * * * *", " 0  3 * * * ", "@hourly", "@every 1h30m"]
    reject: ["* * * *", "0 0 3 * * *", "@reboot", "@every 1d", "@daily ", "@daily * * * *"]
  cron-minute:
    pattern: "^@|TZ=|^[^!-~]*,*(,|([*?](-[^ ,/]*)?\
      |(\\+?0*([1-5]?[0-9]))(-(\\+?0*([1-5]?[0-9])))?)(/\\+?0*[1-9][0-9]*)?(,(([*?](-[^ ,/]*)?\
      |(\\+?0*([1-5]?[0-9]))(-(\\+?0*([1-5]?[0-9])))?)(/\\+?0*[1-9][0-9]*)?)?)*)([^!-~]|$)"
    message: a schedule whose first field holds minutes from 0 to 59, as in 5, 0-30, */15 or 5,35
    inexpressible: a non-ASCII character passes for white space, and a step may overflow
    accept: ["0,59 * * * *", "*/15 * * * *", "5-50/100 * * * *", "?,05, * * * *"]
    reject: ["60 * * * *", "*/0 * * * *", "H * * * *", "1;2 * * * *", "1-2-3 * * * *"]
  cron-hour:
    pattern: "^@|TZ=|^[^!-~]*([!-~]+[^!-~]+){1},*(,|([*?](-[^ ,/]*)?|(\\+?0*(1?[0-9]|2[0-3]))(-(\\+?0*(1?[0-9]\
      |2[0-3])))?)(/\\+?0*[1-9][0-9]*)?(,(([*?](-[^ ,/]*)?|(\\+?0*(1?[0-9]|2[0-3]))(-(\\+?0*(1?[0-9]\
      |2[0-3])))?)(/\\+?0*[1-9][0-9]*)?)?)*)([^!-~]|$)"
    message: a schedule whose second field holds hours from 0 to 23
    inexpressible: a non-ASCII character passes for white space, and a step may overflow
    accept: ["0 0-23/2 * * *"]
    reject: ["0 24 * * *", "0 9-24 * * *"]
  cron-day:
    pattern: "^@|TZ=|^[^!-~]*([!-~]+[^!-~]+){2},*(,|([*?](-[^ ,/]*)?|(\\+?0*([1-9]|[12][0-9]|3[01]))(-(\\+?0*([1-9]\
      |[12][0-9]|3[01])))?)(/\\+?0*[1-9][0-9]*)?(,(([*?](-[^ ,/]*)?|(\\+?0*([1-9]|[12][0-9]\
      |3[01]))(-(\\+?0*([1-9]|[12][0-9]|3[01])))?)(/\\+?0*[1-9][0-9]*)?)?)*)([^!-~]|$)"
    message: a schedule whose third field holds days from 1 to 31
    inexpressible: a non-ASCII character passes for white space, and a step may overflow
    accept: ["0 0 1,31 * *", "0 0 ? * *"]
    reject: ["0 0 0 * *", "0 0 32 * *", "0 0 L * *"]
  cron-month:
    pattern: "^@|TZ=|^[^!-~]*([!-~]+[^!-~]+){3},*(,|([*?](-[^ ,/]*)?|(\\+?0*([1-9]|1[0-2])|(?i:jan|feb|mar|apr|may\
      |jun|jul|aug|sep|oct|nov|dec))(-(\\+?0*([1-9]|1[0-2])|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov\
      |dec)))?)(/\\+?0*[1-9][0-9]*)?(,(([*?](-[^ ,/]*)?|(\\+?0*([1-9]|1[0-2])|(?i:jan|feb|mar|apr|may|jun\
      |jul|aug|sep|oct|nov|dec))(-(\\+?0*([1-9]|1[0-2])|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov\
      |dec)))?)(/\\+?0*[1-9][0-9]*)?)?)*)([^!-~]|$)"
    message: a schedule whose fourth field holds months from 1 to 12 or JAN to DEC
    inexpressible: a non-ASCII character passes for white space, and a step may overflow
    accept: ["0 0 1 1-12 *", "0 0 1 Jan-JUN/2 *"]
    reject: ["0 0 1 0 *", "0 0 1 13 *", "0 0 1 January *"]
  cron-weekday:
    pattern: "^@|TZ=|^[^!-~]*([!-~]+[^!-~]+){4},*(,|([*?](-[^ ,/]*)?|(\\+?0*([0-6])|(?i:sun|mon|tue|wed|thu|fri\
      |sat))(-(\\+?0*([0-6])|(?i:sun|mon|tue|wed|thu|fri|sat)))?)(/\\+?0*[1-9][0-9]*)?(,(([*?](-[^ ,/]*)?\
      |(\\+?0*([0-6])|(?i:sun|mon|tue|wed|thu|fri|sat))(-(\\+?0*([0-6])|(?i:sun|mon|tue|wed|thu|fri\
      |sat)))?)(/\\+?0*[1-9][0-9]*)?)?)*)([^!-~]|$)"
    message: a schedule whose fifth field holds weekdays from 0 to 6 or SUN to SAT
    inexpressible: a non-ASCII character passes for white space, and a step may overflow
    accept: ["0 0 * * 0-6", "0 0 * * mon-FRI,SUN"]
    reject: ["0 0 * * 7", "0 0 * * 1#2", "0 0 * * Monday"]
  # Every falling pair of numbers below 60, of weekdays and of months.
  cron-rising-ranges:
    notPattern: "(^|[\t ,])(0*([1-5][0-9]-0*[0-9]|2[0-9]-0*1[0-9]|3[0-9]-0*[1-2][0-9]|4[0-9]-0*[1-3][0-9]\
      |5[0-9]-0*[1-4][0-9]|1-0*0|2-0*[0-1]|3-0*[0-2]|4-0*[0-3]|5-0*[0-4]|6-0*[0-5]|7-0*[0-6]|8-0*[0-7]\
      |9-0*[0-8]|11-0*10|12-0*1[0-1]|13-0*1[0-2]|14-0*1[0-3]|15-0*1[0-4]|16-0*1[0-5]|17-0*1[0-6]\
      |18-0*1[0-7]|19-0*1[0-8]|21-0*20|22-0*2[0-1]|23-0*2[0-2]|24-0*2[0-3]|25-0*2[0-4]|26-0*2[0-5]\
      |27-0*2[0-6]|28-0*2[0-7]|29-0*2[0-8]|31-0*30|32-0*3[0-1]|33-0*3[0-2]|34-0*3[0-3]|35-0*3[0-4]\
      |36-0*3[0-5]|37-0*3[0-6]|38-0*3[0-7]|39-0*3[0-8]|41-0*40|42-0*4[0-1]|43-0*4[0-2]|44-0*4[0-3]\
      |45-0*4[0-4]|46-0*4[0-5]|47-0*4[0-6]|48-0*4[0-7]|49-0*4[0-8]|51-0*50|52-0*5[0-1]|53-0*5[0-2]\
      |54-0*5[0-3]|55-0*5[0-4]|56-0*5[0-5]|57-0*5[0-6]|58-0*5[0-7]|59-0*5[0-8])|(?i:mon-(sun|0)|tue-(sun\
      |mon|[0-1])|wed-(sun|mon|tue|[0-2])|thu-(sun|mon|tue|wed|[0-3])|fri-(sun|mon|tue|wed|thu|[0-4])\
      |sat-(sun|mon|tue|wed|thu|fri|[0-5])|[1-6]-sun|feb-(jan)|mar-(jan|feb)|apr-(jan|feb|mar)|may-(jan\
      |feb|mar|apr)|jun-(jan|feb|mar|apr|may)|jul-(jan|feb|mar|apr|may|jun)|aug-(jan|feb|mar|apr|may|jun\
      |jul)|sep-(jan|feb|mar|apr|may|jun|jul|aug)|oct-(jan|feb|mar|apr|may|jun|jul|aug|sep)|nov-(jan|feb\
      |mar|apr|may|jun|jul|aug|sep|oct)|dec-(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov)))([\t ,/]|$)"
    message: a schedule whose ranges go from low to high, as in 22-23,0-6
    inexpressible: compares values inside a string; a falling range such as DEC-2 or +5-3 passes
    accept: ["9-10 6-22 * JAN-DEC SUN-SAT", "5-5 * * * *"]
    reject: ["0 22-6 * * *", "35-31 * * * *", "0 0 * * FRI-MON", "0 0 * * 6-0", "0 0 1 nov-feb *"]
