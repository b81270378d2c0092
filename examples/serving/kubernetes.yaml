# Two servers that follow the published folder /shared/live. This file has never been applied to a cluster.
# It takes the image of the Dockerfile, the claim named sparrow-shared that the trainer publishes to, and a token:
#   openssl rand -hex 32 | kubectl create secret generic sparrow-serve --from-file=token=/dev/stdin
apiVersion: v1
kind: Service
metadata:
  name: sparrow-serve
spec:
  selector: { app: sparrow-serve }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sparrow-serve
spec:
  replicas: 2
  selector:
    matchLabels: { app: sparrow-serve }
  template:
    metadata:
      labels: { app: sparrow-serve }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, fsGroup: 10001 }
      # 5 seconds of preStop, and up to 20 for the requests in flight.
      terminationGracePeriodSeconds: 30
      containers:
        - name: serve
          image: sparrow
          command: [/opt/sparrow/bin/sparrow, serve, /shared/live, --host=0.0.0.0, --port=8080, --token-file=/secret/token]
          ports:
            - { name: http, containerPort: 8080 }
          # The server listens only once it has checked the model, which for a large one takes a while.
          startupProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 2
          # The Service goes on sending requests for a moment after the pod is told to stop.
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          # The heap takes up to 1 GiB. The rest is for the mapped model.
          resources:
            requests: { cpu: 2, memory: 4Gi }
            limits: { memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: shared, mountPath: /shared, readOnly: true }
            - { name: token, mountPath: /secret, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: shared, persistentVolumeClaim: { claimName: sparrow-shared } }
        - { name: token, secret: { secretName: sparrow-serve, defaultMode: 0440 } }
        - { name: tmp, emptyDir: {} }
