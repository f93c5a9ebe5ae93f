compliance_pass: true
