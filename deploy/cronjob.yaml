# A daily crawl. Put your own image and start URLs here, then: kubectl apply -f deploy/cronjob.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: autoextract-sites
data:
  sites.csv: |
    url
    https://news.example/world/
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: autoextract-data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: autoextract
spec:
  schedule: "17 3 * * *"
  # One crawl at a time can use an SQLite state file.
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      # A crawl that never ended would keep every later one from starting.
      activeDeadlineSeconds: 82800
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 120
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
          containers:
            - name: crawl
              image: registry.example/scrapy-autospider:latest
              args:
                - crawl
                - --urls=/config/sites.csv
                - --state=/data/state.db
                - --output=/data/items.db
                - --report=/data/health.html
                - --recheck=30d
              securityContext:
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              resources:
                requests: { cpu: 500m, memory: 1Gi }
                limits: { memory: 2Gi }
              volumeMounts:
                - { name: sites, mountPath: /config, readOnly: true }
                - { name: data, mountPath: /data }
          volumes:
            - name: sites
              configMap:
                name: autoextract-sites
            - name: data
              persistentVolumeClaim:
                claimName: autoextract-data
