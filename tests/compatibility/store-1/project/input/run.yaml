subject: login
adjustments: [{table: tests, id: login, delta: 0.03}]
pending_actions: [{owner: ana, action: Look again, due: next week}]
